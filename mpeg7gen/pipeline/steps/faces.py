from fractions import Fraction
from itertools import pairwise

from mpeg7gen.analysis.faces.tracks import track_faces
from mpeg7gen.analysis.sampling import sample_frames
from mpeg7gen.features.faces.extractor import FaceExtractor
from mpeg7gen.features.faces.network import shipped_network
from mpeg7gen.model.description import ModelUse
from mpeg7gen.model.regions import Face
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.weights.fitted import shipped_model

SLOW, MEDIUM, FAST = Fraction(1), Fraction(1, 2), Fraction(1, 4)  # seconds between looks


def analyse(job: Job) -> Steps[Face]:
    model = shipped_model("faces")
    job.models.add(ModelUse("faces", model.name, model.version))
    yield Stage.SCAN
    shots, edges = [shot.span for shot in job.shots], job.reader.frame_edges

    def every(interval: Fraction, spans: list[Span]) -> set[int]:
        return {index for span in spans for index in sample_frames(span, edges, interval)}

    # Even a short shot gets three looks if it can, which is what a sure track needs.
    always = every(SLOW, shots)
    for slower, faster in pairwise((SLOW, MEDIUM, FAST)):
        always |= every(faster, [shot for shot in shots if shot.duration < 2 * slower])
    extractor = FaceExtractor(shipped_network(), always, every(MEDIUM, shots))
    evidence = job.look_at(every(FAST, shots), extractor, lane="faces")
    yield Stage.CLOSE_LOOK
    return track_faces(*evidence.result, shots, edges, job.reader.stored_box)
