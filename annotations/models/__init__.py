from annotations.models.review import Annotation, Exposure, Origin, Skip, Turn

__all__ = ["Annotation", "Exposure", "Origin", "Skip", "Turn"]
