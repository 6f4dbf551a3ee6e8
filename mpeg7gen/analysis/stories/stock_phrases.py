"""What newsreaders say to turn to another story. Each is too rare in one channel's captions to be learnt from them."""

import regex

_OPENERS = (
    r"in other news|other news now|(?:and )?finally,|turning (?:now )?to|(?:and )?now (?:for )?the (?:weather|sports?)"
    r"|(?:on )?to (?:some )?other news|in (?:sports?|business|world|international|health)(?: news)?,|sports? now",
    r"weitere (?:meldungen|nachrichten)|(?:und )?(?:nun|jetzt|damit) (?:zum sport|zum wetter|ins ausland)|zum sport",
    r"dans le reste de l.actualité|on passe maintenant (?:à|au)|un mot de sport|et puis pour finir|autre titre",
    r"en otras noticias|en otro orden de cosas|cambiamos de (?:tema|asunto)"
    r"|(?:y )?en (?:los )?deportes|y para terminar",
    r"em outras notícias|mudando de assunto|e agora (?:o|a) (?:desporto|esporte|previsão)",
    r"cambiamo argomento|passiamo (?:ora )?(?:a|allo|alla)\b|voltiamo pagina|veniamo ora",
    r"dan (?:nog )?(?:ander nieuws|het weer|sport)|ander nieuws",
    r"к другим (?:новостям|темам)|и о погоде|новости спорта",  # noqa: RUF001
    r"(?:下面|接下来|再)来?(?:看|关注)|(?:接下來|再來)(?:看|關心)|次のニュース|続いては",
)
_OPENS = regex.compile(rf"\W*(?:{'|'.join(_OPENERS)})", regex.IGNORECASE)


def is_stock_opening(sentence: str) -> bool:
    return bool(_OPENS.match(sentence))
