"""The desk's files in S3, or in any store that speaks its protocol."""

from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage

from factcheck.config import MB


class BucketStorage(S3Storage):
    # A restore replaces all that is under this prefix, and touches nothing else in the bucket.
    location = "factcheck-desk"
    max_memory_size = 32 * MB  # A larger file is read through a temporary one.

    def __init__(self, **options: Any) -> None:
        config = Config(
            connect_timeout=3,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 2},
            # Few stores besides Amazon's take the checksums that boto3 would add to every request.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(client_config=config, **options)
