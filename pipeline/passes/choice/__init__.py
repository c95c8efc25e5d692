"""Pass 4: choose among the versions and the copies of the documents that passed. Only hashes move.

Every step commits a file for each of its tasks, and the next reads those.

| Step | Decides |
|---|---|
| `versions` | Which captures of an address are outdated, unchanged or opted out, in this dump and in the others |
| `matches` | Which of the remaining documents are like a better one |
| `copies` | Which of those have such a better one that stays |
| `verdicts` | Nothing more: it takes each outcome to the file that holds the document's text |
| `mirrors` | Which published documents are outdated copies of a revision that stays |
"""

from collections.abc import Sequence

from lpdata.pipeline.config.steps import fingerprint_of
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.passes.choice.copies import Resolution
from lpdata.pipeline.passes.choice.matches import Matching
from lpdata.pipeline.passes.choice.mirrors import Mirrors
from lpdata.pipeline.passes.choice.ranges import Ranges
from lpdata.pipeline.passes.choice.verdicts import Delivery
from lpdata.pipeline.passes.choice.versions import VersionChoice
from lpdata.pipeline.passes.context import Context
from lpdata.pipeline.passes.history import History
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.spark.tally import Tally


def choose(context: Context, selected: Finished, others: Sequence[Summary], originals: Sequence[Summary]) -> Finished:
    """`others` are all the other dumps, and `originals` those of them that this one may drop copies for."""
    config = context.config
    minhash = config.minhash
    names = [dump.dump for dump in originals]

    def run(workspace: Workspace) -> Tally:
        runner = context.hash_runner(selected, others)
        ranges = Ranges(workspace, context.capture_tasks(selected))
        history = History.of(context.corpus, others, minhash)
        versions = VersionChoice(
            selected.workspace, selected.files(), history, ranges, config.versions.replaces, config.optout.enabled
        )
        total = runner.run(*versions.phases())

        resolution = Resolution(ranges)
        matching = Matching(ranges, history, names, minhash.min_similarity, context.key_tasks(selected))
        last_round = runner.run(*matching.phases(), resolution.first_round())
        total.add(last_round)
        while last_round.undecided:
            resolution = resolution.next()
            last_round = runner.run(*resolution.later_round())
            total.add(last_round)

        total.add(runner.run(*Delivery(resolution, selected.workspace, selected.files()).phases()))
        if config.versions.replaces and (phases := Mirrors(ranges).phases(total)):
            total.add(runner.run(*phases))
        return total

    states = {dump.dump: (dump.revision, dump.captures_revision, dump.kept) for dump in others}
    return context.once("choose", fingerprint_of(context.recipe.choose, selected.fingerprint, states, names), run)
