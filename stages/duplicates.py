"""Drop the documents that the comparison of MinHash bands found to be copies."""

import pyarrow as pa

from lpdata.stages.base import Check, Outcome, Stage
from lpdata.stages.minhash import MinHashSettings


class Duplicates(Stage[MinHashSettings]):
    """Reads the verdicts that the pipeline has attached: `duplicate_of`, `duplicate_dump` and `similarity`."""

    name = "minhash"
    compares_documents = True

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        is_copy = documents["duplicate_of"].is_valid().to_numpy(zero_copy_only=False)
        published = documents["duplicate_dump"].is_valid().to_numpy(zero_copy_only=False)
        measures = documents["similarity"].to_numpy(zero_copy_only=False), self.settings.min_similarity
        return Outcome([Check("in_other_dump", published, *measures), Check("near_duplicate", is_copy, *measures)])
