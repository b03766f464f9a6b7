import gettext
import re
from pathlib import Path

import pytest
from django.utils.translation import templatize

ROOT = Path(__file__).resolve().parents[2]
LANGUAGES = ["de", "fr", "es", "ja", "ar"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_text_for_readers_has_a_compiled_translation(language):
    sources = [path.read_text() for path in ROOT.glob("signin/*.py")]
    for app in ("signin", "notifications"):
        sources += [templatize(path.read_text()) for path in ROOT.glob(f"templates/{app}/*")]
    texts = {text for _, text in re.findall(r"""gettext\w*\(u?(["'])(.+?)\1\)""", "".join(sources))}
    catalogue = gettext.translation("django", ROOT / "signin/locale", [language])

    assert len(texts) > 20
    assert [text for text in texts if catalogue.gettext(text) == text] == []
