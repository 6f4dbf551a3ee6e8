"""Model-written texts that no model was fitted to, and evidence made by hand."""

import numpy as np

from fitting.stories.written import read_aloud
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.run import describe_master

ENGLISH = [
    "A ferry carrying two hundred passengers has capsized off the coast of Indonesia. The coastguard says that forty "
    "people are still missing. Survivors said the ferry was overloaded and sank within minutes. Divers will resume "
    "the search for the missing passengers at first light.",
    "Inflation has fallen to its lowest level in three years, official figures show. Prices rose by two per cent in "
    "the year to March, as petrol became cheaper. Economists now expect the central bank to cut interest rates. "
    "The pound fell against the dollar after the inflation figures were published.",
    "In other news, a nurse has been found guilty of poisoning three patients. The jury at Leeds Crown Court took "
    "two days to reach its verdict. The judge told the nurse to expect a long prison term. She will be sentenced by "
    "the court next month.",
    "Turning to sport, Kenya's Peter Rotich has won the Berlin marathon in a world record time. He broke away from "
    "the other runners after thirty kilometres. Rotich took twenty seconds off the old marathon record. He said he "
    "would now train for the Olympic Games.",
]
GERMAN = [
    "Vor der Küste Indonesiens ist eine Fähre mit zweihundert Passagieren gekentert. Nach Angaben der Küstenwache "
    "werden noch vierzig Menschen vermisst. Überlebende berichteten, die Fähre sei überladen gewesen. Taucher sollen "
    "die Suche nach den vermissten Passagieren am Morgen fortsetzen.",
    "Die Inflation ist auf den niedrigsten Stand seit drei Jahren gefallen. Wie das Statistische Bundesamt mitteilte, "
    "stiegen die Preise im März um zwei Prozent. Ökonomen rechnen nun mit einer Zinssenkung der Zentralbank. Der "
    "Euro gab nach den Zahlen zur Inflation gegenüber dem Dollar nach.",
    "Ein Gericht in München hat eine Krankenschwester wegen dreifachen Mordes verurteilt. Die Richter sahen es als "
    "erwiesen an, dass sie Patienten vergiftet hat. Die Krankenschwester muss lebenslang in Haft. Ihr Anwalt will "
    "das Urteil des Gerichts anfechten.",
    "Der Kenianer Peter Rotich hat den Marathon in Berlin in Weltrekordzeit gewonnen. Er setzte sich nach dreißig "
    "Kilometern von den anderen Läufern ab. Rotich unterbot den alten Rekord im Marathon um zwanzig Sekunden. Nun "
    "will er für die Olympischen Spiele trainieren.",
]
REPORT = (
    "The government has announced that it will close the country's last coal power station next year. The energy "
    "minister told parliament this afternoon that the plant was no longer needed. Unions at the power station have "
    "condemned the decision and are threatening to strike. The opposition accused ministers of putting electricity "
    "supplies at risk. Officials say that the plant's six hundred workers will be offered other jobs. The company "
    "that runs the power station said today that it would ask the government for compensation. The minister is due "
    "to meet union leaders at the plant tomorrow."
)
TOPICS = ["03000000", "04000000", "02000000", "15000000"]

NO_NEWS = {
    "lecture": "So, last time we saw that every matrix describes a linear map. Now, what happens if we apply the "
    "map twice? Think of a vector that keeps its direction. We call it an eigenvector, and the factor is its "
    "eigenvalue. Let's work through an example together. Notice that the determinant has to be zero here.",
    "documentary": "Two thousand years ago, Rome was the greatest city that the world had seen. Its legions had "
    "conquered everything from Spain to Syria. But the republic was rotting from within. One man would seize his "
    "chance, and nothing would ever be the same. These ruins still bear witness to his ambition.",
    "drama": "Did you take the letter from my desk? I don't know what you're talking about. You're just like your "
    "mother. Get out of my house, and don't come back. Wait, please, I can explain everything. It's too late for "
    "that, Tom, it's far too late.",
}


def told(folder, texts, **settings):
    """The description of captions beside a blank video."""
    video = read_aloud(texts, folder / "told", is_news=True)
    return describe_master(video, Settings(only=("stories",), skip=("commercials",), **settings))


def starts_of(texts):
    return np.cumsum([0, *(len(text) - text.count(". ") for text in texts)])[:-1] / 15


def seen(shots, *, headlines=(), asides=(), is_news=True):
    """The evidence of a programme without words. A shot is its seconds, its category and how new its place is."""
    edges = np.cumsum([0.0, *(shot[0] for shot in shots)])
    nothing = np.zeros(len(shots))
    return {
        "duration": np.array(edges[-1]),
        "language": np.array(""),
        "sentences": np.array([], str),
        "sentence_times": np.zeros((0, 2)),
        "meanings": np.zeros((0, 384), np.float16),
        "shots": np.column_stack([edges[:-1], edges[1:], nothing, [shot[2] for shot in shots], nothing]),
        "categories": np.array([shot[1] for shot in shots], str),
        "headlines": np.array([(*span, 1) for span in headlines], float).reshape(-1, 3),
        "news_marks": np.array([(0, edges[-1])] * is_news, float).reshape(-1, 2),
        "pauses": np.zeros((0, 3)),
        "asides": np.array(asides, float).reshape(-1, 2),
    }


def package(seconds=60):
    """An anchor's lead, and a report from one place."""
    return [(15, "anchor", 0.9), (5, "other", 0.9), *[(5, "other", 0.3)] * (seconds // 5 - 4)]
