"""How a patient's several rows were allowed for."""

from vestibstats.report.brief import Topic

TOPIC = Topic(statistics=lambda brief: [brief.prose("patients")("clusters")]).only_if(
    lambda brief: bool(brief.study.cluster)
)
