"""The estimator's tables about its topics."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _frames, _input
from ._state import State, Words, is_mixture


class Exploring(State):
    """Each method gives a pandas DataFrame."""

    def topic_table(self) -> Any:
        """`topics_`, indexed by their ids."""
        import pandas

        return pandas.DataFrame(self.topics_).set_index("topic")

    def topic_words(self, topic: int | None = None, *, count: int = 15) -> Any:
        """The words that one topic or each uses most. A `weight` is a share of all that it uses."""
        all_words = self._model.topic_words(_input.whole(count, "count", least=1))
        wanted = self._wanted(topic)
        lines = [
            (own.topic, word, weight)
            for own, words in zip(self.topics_, all_words, strict=True)
            for word, weight in words
            if own.topic in wanted
        ]
        return _table(lines, ["topic", "word", "weight"])

    def topic_examples(
        self,
        topic: int | None = None,
        X: Any = None,
        *,
        embeddings: ArrayLike | None = None,
        vocabulary: Words = None,
    ) -> Any:
        """The most typical texts of one topic or of each, with the `position` of each in `X`.

        Without `X` they are of the rows that it last learned from.
        """
        wanted = self._wanted(topic)
        if X is not None:
            positions, texts = self._cite(X, embeddings, vocabulary)
        elif self._cited is not None:
            positions, texts = self.examples_, self._cited
        else:
            raise ValueError("a saved model holds no texts; pass some as X")
        lines = [
            (id, position, text)
            for id in sorted(wanted)
            for position, text in zip(positions[id], texts[id], strict=True)
        ]
        return _table(lines, ["topic", "position", "text"])

    def nearest_topics(
        self, query: str, *, count: int = 5, embeddings: ArrayLike | None = None
    ) -> Any:
        """The topics that suit a text best, with a `score` from 0 to 1.

        There are none if the model can make nothing of it.
        """
        rows = self._rows([_input.text(query, "query")], embeddings, None)
        model, topics = self._model, self.topics_
        with self._running(rows) as run:
            measure = model.probabilities if is_mixture(self) else model.features
            (scores,) = measure(rows, run)
            has_topic = model.column(model.predict(rows, run), "status") == "ok"
        best = np.argsort(-scores, kind="stable")[: _input.whole(count, "count", least=1)]
        lines = [
            (topics[at].topic, topics[at].name, float(scores[at] / scores.sum()))
            for at in best
            if has_topic and scores[at] > 0
        ]
        return _table(lines, ["topic", "name", "score"]).set_index("topic")

    def topic_tree(self) -> Any:
        """The order in which the topics join into ever broader groups.

        In each step, the group of the topic `joined` goes into that of the topic `kept`, which then
        stands for both. So many `groups` are left.
        """
        names, steps = {topic.topic: topic.name for topic in self.topics_}, self._model.tree()
        lines = [
            (len(steps) - at, kept, joined, names[kept], names[joined])
            for at, (kept, joined) in enumerate(steps)
        ]
        return _table(lines, ["groups", "kept", "joined", "kept_name", "joined_name"])

    def cut(self, groups: int) -> Any:
        """The `group_name` of each topic if the tree is cut into so many groups.

        Each is called after its largest topic. The model keeps its own until you `apply` these.
        """
        topics = {own.topic: own for own in self.topics_}
        name_of: dict[int, str] = {}
        for members in self._model.cut(_input.whole(groups, "groups", least=1)):
            largest = max(members, key=lambda id: topics[id].size)
            name_of |= dict.fromkeys(members, topics[largest].name)
        lines = [(id, own.name, own.size, name_of[id]) for id, own in topics.items()]
        return _table(lines, ["topic", "name", "size", "group_name"]).set_index("topic")

    def _wanted(self, topic: int | None) -> set[int]:
        ids = {own.topic for own in self.topics_}
        if topic is not None and _input.topic_id(topic) not in ids:
            raise ValueError(f"there is no topic {topic}")
        return ids if topic is None else {topic}


def _table(lines: list[Any], names: list[str]) -> Any:
    return _frames.frame({name: [line[at] for line in lines] for at, name in enumerate(names)})
