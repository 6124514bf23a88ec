from hexflow.schemas.talk import named_account


def test_an_allergy_in_pasted_words_is_not_the_writers(archive):
    archive.hear("My sister sent me this:\nI'm allergic to peanuts")
    archive.hear("I'm allergic to sesame")

    told = archive.recall.allergies(named_account("Ann"), archive.scope())

    assert [hit.text for hit in told] == ["I'm allergic to sesame"]


def test_allergies_follow_what_is_told_and_erased_after_she_has_looked(archive):
    def told(user="Ann"):
        hits = archive.recall.allergies(named_account(user), archive.scope(user))
        return [hit.text for hit in hits]

    assert told() == []
    sesame = archive.hear("I'm allergic to sesame")
    assert (told(), told("Bo")) == (["I'm allergic to sesame"], [])
    archive.hear("Nice weather today", "I'm allergic to kiwi", "And the bus was late")
    assert told() == ["I'm allergic to sesame", "I'm allergic to kiwi"]
    archive.erase(sesame)
    assert told() == ["I'm allergic to kiwi"]
