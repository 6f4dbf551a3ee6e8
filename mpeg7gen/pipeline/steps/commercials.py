from mpeg7gen.model.broadcast import Break
from mpeg7gen.model.description import NotAnalysed
from mpeg7gen.pipeline.job import Job, Stage, Steps


def analyse(job: Job) -> Steps[Break]:
    yield Stage.SCAN
    return NotAnalysed("not available in this version")
