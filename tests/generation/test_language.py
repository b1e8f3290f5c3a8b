import pytest

from jurybox.language import language_name, wrong_language


@pytest.mark.parametrize(
    ("text", "locale", "found"),
    [
        ("How do I reset my password?", "el", "English"),
        ("How do I reset my password?", "de-CH", "English"),
        ("WHERE CAN I FIND MY PAYSLIP", "de", "English"),
        ("Is my dog allowed?", "zh-Hans", "English"),
        ("Wann wird das Gehalt überwiesen?", "en", "German"),
        ("Πόσες μέρες άδεια έχω;", "en_GB", "Greek"),
        ("年假有几天？", "de", "Chinese"),
    ],
)
def test_a_short_question_in_another_language_is_named(text, locale, found):
    assert wrong_language(text, locale) == found


@pytest.mark.parametrize(
    ("text", "locale"),
    [
        ("vacation entitlement??", "en"),
        ("Ist Workation erlaubt?", "de"),
        ("Geht https://example.com/how-to-reset-your-password-when-you-are-away noch?", "de"),
        ("Πώς κάνω reset το password στο Microsoft Teams;", "el"),
        ("Microsoft Teams password 怎么改", "zh"),
        ("Hvor mange feriedager har jeg?", "nb"),
        ("Koliko dana godišnjeg odmora imam?", "sr-Latn"),
        ("¿Cuándo se paga la nómina?", "es"),
        ("Quando recebo o salário?", "pt-BR"),
        ("Когда выплачивают зарплату?", "ru"),
    ],
)
def test_the_right_language_is_accepted_with_borrowed_words(text, locale):
    assert wrong_language(text, locale) is None


@pytest.mark.parametrize("text", ["", "VPN?", "12345 67890 12345", "👍👍👍👍👍"])
def test_a_text_with_too_few_letters_is_not_called_wrong(text):
    assert wrong_language(text, "el") is None


@pytest.mark.parametrize("locale", ["und", "", "tlh", "not a tag"])
def test_no_text_is_wrong_for_a_locale_that_cannot_be_detected(locale):
    assert wrong_language("Where can I find my payslip for last month?", locale) is None


@pytest.mark.parametrize(
    ("locale", "name"),
    [
        ("el", "Greek"),
        ("de-CH", "German (Switzerland)"),
        ("en_gb", "English (United Kingdom)"),
        ("zh-Hant-TW", "Chinese (Traditional, Taiwan)"),
        ("es-419", "Spanish (Latin America)"),
        ("qqq", "qqq"),
        ("", ""),
    ],
)
def test_a_locale_is_named_in_english(locale, name):
    assert language_name(locale) == name
