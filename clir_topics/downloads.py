"""Files named by an https:// or hf:// address: fetched once, and then read from a cache."""

import hashlib
import logging
import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from clir_topics.errors import InputError

_ADDRESS = re.compile(r"(https?|hf)://?(.+)")  # pathlib folds the two slashes into one
_HUB_FILE = re.compile(r"(?:(dataset|space|model)s/)?([^/]+/[^/@]+)(?:@(refs/[^/]+/[^/]+|[^/]+))?/(.+)")
_TIMEOUT_SECONDS = 60


def is_address(source: str | os.PathLike[str]) -> bool:
    return bool(_ADDRESS.fullmatch(os.fspath(source)))


def local_path(source: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """The cached copy of an address, which is downloaded if there is none. Anything else is returned as it is."""
    if not (address := _ADDRESS.fullmatch(os.fspath(source))):
        return source
    scheme, rest = address.groups()
    try:
        return _from_hub(rest) if scheme == "hf" else _from_web(f"{scheme}://{rest}")
    except Exception as error:  # each library, and each version of the hub's, has its own family of errors
        cause = " ".join(str(error).split())[:300]
        message = f"the download failed ({cause}); check the address and the network, and try again"
        raise InputError(message, f"{scheme}://{rest}") from None


def _from_web(url: str) -> Path:
    import pooch

    folder = Path(os.environ.get("CLIR_TOPICS_CACHE") or pooch.os_cache("clir-topics"))
    name = re.sub(r"[^\w.-]", "_", urlsplit(url).path.rpartition("/")[2])[-100:]
    path = folder / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}-{name}"
    if not path.exists():
        logger = pooch.get_logger()
        level = logger.level
        logger.setLevel("ERROR")  # it would advise on checksums, which nobody has here
        try:
            shows_progress = logging.getLogger("clir_topics").isEnabledFor(logging.INFO)
            downloader = pooch.HTTPDownloader(shows_progress, chunk_size=2**16, timeout=_TIMEOUT_SECONDS)
            pooch.retrieve(url, None, path.name, folder, downloader=downloader)
        finally:
            logger.setLevel(level)
    return path


def _from_hub(address: str) -> str:
    from huggingface_hub import hf_hub_download

    if not (found := _HUB_FILE.fullmatch(address)):
        raise ValueError("expected hf://[datasets/]OWNER/NAME[@REVISION]/FILE")
    kind, repository, revision, file = found.groups()
    return hf_hub_download(repository, file, repo_type=kind, revision=revision and unquote(revision))
