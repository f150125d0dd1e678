"""A bucket on S3 or a compatible store."""

import base64
import hashlib
import mimetypes
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import Any

from organiser.deploy.config import S3Address, without_credentials
from organiser.deploy.layout import CACHE_FOR_GOOD, REVALIDATE, is_content_named
from organiser.deploy.manifest import MANIFEST
from organiser.deploy.parallel import for_each
from organiser.deploy.source import BLOCK, Source
from organiser.deploy.target import Advance
from organiser.errors import OrganiserError

THREADS = 16
KEYS_PER_DELETE = 1000
IN_MEMORY = 8 * 2**20

# Missing from Python's table in some versions, or listed there under an obsolete name.
_TYPES = {
    "": "text/plain",
    ".atom": "application/atom+xml",
    ".avif": "image/avif",
    ".js": "text/javascript",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".xml": "application/xml",
}
_REFUSED_CREDENTIALS = "the credentials were refused"
_CAUSES = {
    "NoSuchBucket": "there is no such bucket; create it first",
    "AccessDenied": "access was denied; the credentials must allow listing, reading, writing and deleting",
    "InvalidAccessKeyId": _REFUSED_CREDENTIALS,
    "SignatureDoesNotMatch": _REFUSED_CREDENTIALS,
    "InvalidToken": _REFUSED_CREDENTIALS,
    "ExpiredToken": "the credentials have expired",
    "AuthorizationHeaderMalformed": "the region or the credentials are wrong; see AWS_DEFAULT_REGION",
}


class S3Target:
    def __init__(self, where: S3Address) -> None:
        try:
            import boto3
            from botocore.config import Config
        except ImportError:
            raise OrganiserError("An S3 target needs the organiser's 's3' extra, which installs boto3.") from None

        self.name = f"s3://{where.bucket}/{where.prefix}".rstrip("/")
        self._bucket, self._prefix = where.bucket, where.prefix
        self.stamps: dict[str, str] = {}
        # Compatible stores know Content-MD5, but not all know the checksums that boto3 prefers.
        config = Config(
            max_pool_connections=THREADS,
            connect_timeout=10,
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        with self._explaining():
            self._client = boto3.Session().client("s3", endpoint_url=where.endpoint, config=config)
        self._client.meta.events.register("before-sign.s3.DeleteObjects", _only_content_md5)

    def read_manifest(self) -> bytes | None:
        with self._explaining():
            try:
                return bytes(self._get(MANIFEST).read())
            except self._client.exceptions.NoSuchKey:
                return None

    def listing(self, folders: Collection[str]) -> dict[str, int]:
        sizes = {}
        queries = [{"Prefix": f"{self._prefix}{folder}/"} for folder in folders]
        with self._explaining():
            for query in ({"Prefix": self._prefix, "Delimiter": "/"}, *queries):
                pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, **query)
                for found in (found for page in pages for found in page.get("Contents", ())):
                    path = found["Key"].removeprefix(self._prefix)
                    sizes[path], self.stamps[path] = found["Size"], found.get("ETag", "").strip('"')
        return sizes

    def identical(self, source: Source, paths: Sequence[str]) -> set[str]:
        same = set()

        def compare(path: str) -> None:
            wanted = _md5(source.blocks(path))
            # Under some kinds of encryption an ETag is no MD5, and only the object itself can tell.
            if self.stamps[path] == wanted.hex() or _md5(self._get(path).iter_chunks(BLOCK)) == wanted:
                same.add(path)

        with self._explaining():
            for_each(compare, paths, THREADS, lambda _: None)
        return same

    def send(self, source: Source, paths: Sequence[str], advance: Advance) -> None:
        def put(path: str) -> None:
            with SpooledTemporaryFile(IN_MEMORY) as body:  # a retry reads it again
                digest = hashlib.md5(usedforsecurity=False)
                for block in source.blocks(path):
                    digest.update(block)
                    body.write(block)
                body.seek(0)
                done = self._client.put_object(
                    Bucket=self._bucket,
                    Key=self._prefix + path,
                    Body=body if source.size(path) > IN_MEMORY else body.read(),
                    ContentMD5=base64.b64encode(digest.digest()).decode(),
                    ContentType=_content_type(PurePosixPath(path).suffix),
                    CacheControl=CACHE_FOR_GOOD if is_content_named(path) else REVALIDATE,
                )
            self.stamps[path] = done.get("ETag", "").strip('"')

        with self._explaining():
            for_each(put, paths, THREADS, advance)

    def delete(self, paths: Sequence[str]) -> None:
        keys = [self._prefix + path for path in paths]
        with self._explaining():
            for start in range(0, len(keys), KEYS_PER_DELETE):
                if not self._delete_batch(keys[start : start + KEYS_PER_DELETE]):
                    for_each(self._delete_one, keys[start:], THREADS, lambda _: None)
                    break

    def _delete_batch(self, keys: Sequence[str]) -> bool:
        """False if the store refuses the request as a whole. Those without batch deletes do so in many ways."""
        batch = {"Objects": [{"Key": key} for key in keys], "Quiet": True}
        try:
            done = self._client.delete_objects(Bucket=self._bucket, Delete=batch)
        except self._client.exceptions.ClientError:
            return False
        if failed := done.get("Errors"):
            raise self._failure(f"cannot delete {failed[0]['Key']}: {_cause(failed[0]['Code'])}")
        return True

    def _delete_one(self, key: str) -> None:
        with suppress(self._client.exceptions.NoSuchKey):
            self._client.delete_object(Bucket=self._bucket, Key=key)

    def delete_empty_folders(self, paths: Sequence[str]) -> None:
        """A bucket has none."""

    def finish(self) -> None:
        """Every change took effect as it was made."""

    def _get(self, path: str) -> Any:
        return self._client.get_object(Bucket=self._bucket, Key=self._prefix + path)["Body"]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """Servers' messages and the HTTP client's can quote credentials, so neither is passed on."""
        from botocore import exceptions

        try:
            yield
        except exceptions.ClientError as error:
            raise self._failure(_cause(error.response.get("Error", {}).get("Code", ""))) from None
        except exceptions.NoCredentialsError, exceptions.PartialCredentialsError:
            raise self._failure(
                "no credentials were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
            ) from None
        except exceptions.HTTPClientError as error:
            raise self._failure(f"a request broke off ({type(error).__name__})") from None
        except (exceptions.BotoCoreError, ValueError) as error:
            raise self._failure(without_credentials(str(error)).rstrip(".")) from None

    def _failure(self, cause: str) -> OrganiserError:
        return OrganiserError(f"Cannot deploy to {self.name}: {cause}.")


def _cause(code: str) -> str:
    return f"{_CAUSES.get(code, 'the store refused a request')} ({code})"


@cache
def _content_type(suffix: str) -> str:
    # A new table holds only Python's own entries, not this machine's, which are often wrong on Windows.
    kind = _TYPES.get(suffix) or mimetypes.MimeTypes().guess_type(f"file{suffix}")[0]
    kind = kind or "application/octet-stream"
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind


def _md5(blocks: Iterable[bytes]) -> bytes:
    digest = hashlib.md5(usedforsecurity=False)
    for block in blocks:
        digest.update(block)
    return digest.digest()


def _only_content_md5(request: Any, **_: object) -> None:
    """boto3 adds a CRC to a batch delete whatever it is told, and strict stores refuse that."""
    for name in [name for name in request.headers if "checksum" in name.lower()]:
        del request.headers[name]
    if "Content-MD5" not in request.headers:
        request.headers["Content-MD5"] = base64.b64encode(_md5([request.body])).decode()
