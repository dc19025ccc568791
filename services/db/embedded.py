"""A private Postgres in the data folder. The first command to need it starts it, and the last to leave stops it."""

import fcntl
import os
import pwd
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

from filelock import FileLock
from psycopg import pq
from psycopg.conninfo import make_conninfo

from services.db.binaries import find_binaries
from services.errors import Unavailable
from services.isolation.scheduling import never_preempt

USER = "docagent"
LONGEST_SOCKET_FOLDER = 85
START_SECONDS = 120
CONFIGURATION = """
listen_addresses = ''
unix_socket_directories = '.'
unix_socket_permissions = 0700
max_connections = 300
jit = off
timezone = 'UTC'
# Errors, failed statements and their details would quote documents.
log_min_messages = log
log_min_error_statement = panic
log_error_verbosity = terse
log_checkpoints = off
"""


class EmbeddedPostgres:
    def __init__(self, home: Path) -> None:
        self.folder = home / "postgres"
        self._control = FileLock(home / "postgres.control.lock")
        self._users_path = home / "postgres.users.lock"
        self._held = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._users = stack.enter_context(self._users_path.open("a"))
            self.url = make_conninfo(
                host=str(stack.enter_context(self._socket_folder())),
                port=5432,
                user=USER,
                dbname="postgres",
                sslmode="disable",
            )
            with self._control:
                fcntl.flock(self._users, fcntl.LOCK_SH)
            self.ensure_running()
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._control, self._held:
            try:
                fcntl.flock(self._users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            self.stop()

    @cached_property
    def binaries(self) -> Path:
        version = self.folder / "PG_VERSION"
        return find_binaries(int(version.read_text()) if version.exists() else None)

    def ensure_running(self) -> None:
        if self._ping() == pq.Ping.OK:
            return
        with self._control:
            if self._users.closed:  # we have left meanwhile
                return
            if not self.folder.exists():
                self._create()
            deadline = time.monotonic() + START_SECONDS
            server: subprocess.Popen[bytes] | None = None
            while (answer := self._ping()) != pq.Ping.OK:
                if time.monotonic() > deadline or (server and server.poll() is not None):
                    raise self._failure("start")
                if answer == pq.Ping.NO_RESPONSE and server is None:
                    server = self._start()
                time.sleep(0.01)

    def stop(self) -> None:
        """Ask for a fast shutdown, and wait until the folder is free."""
        if self._ping() != pq.Ping.NO_RESPONSE:  # or the pid on file may be a stranger's by now
            self._spawn(self.folder, "pg_ctl", "stop", "--mode=fast", "--silent").wait()

    def _start(self) -> subprocess.Popen[bytes] | None:
        """None while a process of the server before is left: they all inherit this lock.

        Postgres itself goes by the pid on file, and takes a zombie, a reused pid or a copy's original for its owner.
        """
        with self.folder.with_suffix(".server.lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return None
            for stale in ("postmaster.pid", ".s.PGSQL.5432.lock"):
                (self.folder / stale).unlink(missing_ok=True)
            server = self._spawn(self.folder, "postgres", inherited=[lock.fileno()])
        never_preempt(server.pid)
        return server

    def _ping(self) -> int:
        return pq.PGconn.ping(self.url.encode())

    def _create(self) -> None:
        draft = self.folder.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        if os.geteuid() == 0:
            owner = _unprivileged_user()
            os.chown(draft, owner.pw_uid, owner.pw_gid)
        if self._spawn(draft, "initdb", f"--username={USER}", "--auth=trust", "--encoding=UTF8", "--locale=C").wait():
            raise self._failure("be created")
        with (draft / "postgresql.conf").open("a") as file:
            file.write(CONFIGURATION)
        draft.rename(self.folder)

    def _spawn(self, folder: Path, program: str, *args: str, inherited: Sequence[int] = ()) -> subprocess.Popen[bytes]:
        """Root runs Postgres as the folder's owner, and hands the folder over open: its parents may be closed."""
        with ExitStack() as stack:
            log = stack.enter_context(self.folder.with_suffix(".log").open("a"))
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            as_root = os.geteuid() == 0
            if as_root and folder.stat().st_uid == 0:  # copied here by root
                subprocess.run(["chown", "-R", f"{_unprivileged_user().pw_name}:", folder], check=True)
            owner = folder.stat()
            folder.chmod(0o700)
            return subprocess.Popen(
                [self.binaries / program, *args],
                env={"PGDATA": f"/proc/self/fd/{descriptor}/." if as_root else str(folder), "LC_ALL": "C"},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[descriptor, *inherited],
                start_new_session=True,
                user=owner.st_uid if as_root else None,
                group=owner.st_gid if as_root else None,
                extra_groups=[] if as_root else None,
            )

    @contextmanager
    def _socket_folder(self) -> Iterator[Path]:
        """The socket lies in the database's folder. Where libpq could not spell that path, a link leads there."""
        if len(bytes(self.folder)) <= LONGEST_SOCKET_FOLDER and "," not in str(self.folder):
            yield self.folder
            return
        with tempfile.TemporaryDirectory(prefix="docagent-", dir="/tmp") as short:
            link = Path(short, "db")
            link.symlink_to(self.folder)
            yield link

    def _failure(self, verb: str) -> Unavailable:
        log = self.folder.with_suffix(".log")
        last = " ".join(log.read_text(errors="replace").splitlines()[-3:])
        return Unavailable("database_start_failed", f"The embedded Postgres could not {verb}: {last} (see {log})")


def _unprivileged_user() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")
