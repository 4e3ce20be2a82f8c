# `vestibstats prepare` keeps a project's copy of this folder up to date; edits there are lost.
title: vestibstats
version: 1.0.0
quarto-required: ">=1.9.0"
contributes:
  shortcodes: [shortcodes.lua]
  filters:
    - {path: place.lua, at: pre-quarto}
    - {path: finish.lua, at: post-quarto}
