"""Usage: operations.py SEED COUNT THREADS [PEERS [STAYS]]

Makes COUNT random changes below tree/ in each of THREADS threads. With PEERS, it first waits for that many
commands to be running. With STAYS it pauses at times, and at the end closes its files and runs on, as a job
does; one with no threads waits for that. It imports little, since it starts so often.
"""
import _random
import _thread
import fcntl
import mmap
import os
import stat
import sys
import time

NAMES = [b"a", b"b", b"c", b"d", b"new\nline", b"\xff\xfe"]
MODES = [0o755, 0o755, 0o700, 0o644, 0o600, 0o555, 0o444, 0]
FAR = 900_000
AT_FDCWD, RENAME_EXCHANGE = -100, 2


def is_folder(path):
    return stat.S_ISDIR(os.lstat(path).st_mode)


def remove_tree(path):
    if not is_folder(path):
        return os.unlink(path)
    for name in sorted(os.listdir(path)):
        remove_tree(path + b"/" + name)
    os.rmdir(path)


class Script:
    """Each method whose name starts with `do_` is one operation."""

    def __init__(self, seed, pauses):
        self.random = _random.Random(seed)
        self.pauses = pauses
        self.held = []

    def below(self, limit):
        return self.random.getrandbits(32) % limit

    def choose(self, items):
        return items[self.below(len(items))]

    def data(self):
        return b"%08x" % self.below(1 << 32) * self.choose([1, 1, 2, 700])

    def path(self, deeper=3):
        """Mostly one that exists, at times through a symlink. The lower `deeper`, the likelier a folder."""
        path = b"tree"
        for _ in range(4):
            names = sorted(os.listdir(path))
            path += b"/" + self.choose(names if names and self.below(5) else NAMES)
            if not os.path.isdir(path) or not self.below(deeper):
                break
        return path

    def open(self, flags):
        """The last few stay open, to be used after their file has moved or gone."""
        self.held.append(os.open(self.path(20), flags, 0o644))
        if len(self.held) > 3:
            os.close(self.held.pop(0))
        return self.held[-1]

    def descriptor(self):
        return self.choose(self.held) if self.held else self.open(os.O_RDONLY)

    def do_rewrite(self):
        os.write(self.open(os.O_WRONLY | os.O_CREAT | os.O_TRUNC), self.data())

    def do_overwrite(self):
        os.pwrite(self.open(os.O_RDWR), self.data(), self.below(8))

    def do_write_far(self):
        os.pwrite(self.open(os.O_RDWR | os.O_CREAT), self.data(), self.below(FAR))

    def do_truncate_far(self):
        os.truncate(self.path(20), self.below(FAR))

    def do_move_large_folder(self):
        """To a name that is surely free, or to any."""
        places = [path for path in (b"tree/d", b"tree/d/d", b"tree/e", b"tree/f") if os.path.isdir(path)]
        if places:
            os.rename(self.choose(places), self.choose([b"tree/e", b"tree/f", self.new_path()]))

    def do_append(self):
        os.write(self.open(os.O_WRONLY | os.O_CREAT | os.O_APPEND), self.data())

    def do_hold(self):
        self.open(self.choose([os.O_RDONLY, os.O_RDWR]))

    def do_write_held(self):
        os.write(self.descriptor(), self.data())

    def do_stop_appending(self):
        held = self.descriptor()
        fcntl.fcntl(held, fcntl.F_SETFL, 0)
        os.pwrite(held, self.data(), 0)

    def do_reopen(self):
        held = self.descriptor()
        self.held.append(os.open(f"/proc/self/fd/{held}", os.O_WRONLY | os.O_TRUNC))
        os.close(self.held.pop(0))

    def do_map(self):
        """The kernel stores the byte, so that a file truncated meanwhile gives an error and not SIGBUS."""
        held = self.open(os.O_RDWR)
        with mmap.mmap(held, 1) as view, open(os.memfd_create("byte"), "wb", buffering=0) as source:
            source.write(bytes(byte ^ 1 for byte in os.pread(held, 1, 0)))
            os.preadv(source.fileno(), [view], 0)

    def do_write_and_keep_mtime(self):
        held = self.open(os.O_RDWR)
        old = os.stat(held)
        os.write(held, self.data()[:old.st_size])
        os.utime(held, ns=(old.st_atime_ns, old.st_mtime_ns))

    def path_or_descriptor(self):
        return self.path() if self.below(3) else self.descriptor()

    def do_truncate(self):
        os.truncate(self.path_or_descriptor(), self.below(40))

    def do_allocate(self):
        os.posix_fallocate(self.descriptor(), 0, 5000)

    def do_chmod(self):
        os.chmod(self.path_or_descriptor(), self.choose(MODES))

    def do_set_times(self):
        os.utime(self.path(), ns=(0, self.below(1 << 32) * 999_999), follow_symlinks=bool(self.below(2)))

    def do_unlink(self):
        os.unlink(self.path(20))

    def do_remove_tree(self):
        remove_tree(self.path(2))

    def do_make_folder(self):
        os.mkdir(self.path(2) + self.choose([b"", b"/" + self.choose(NAMES)]))

    def new_path(self):
        return os.path.dirname(self.path()) + b"/" + self.choose(NAMES)

    def do_symlink(self):
        os.symlink(self.choose(NAMES) + self.choose([b"", b"/a"]), self.new_path())

    def do_link(self):
        os.link(self.path(20), self.new_path(), follow_symlinks=False)

    def do_replace(self):
        os.rename(self.path(20), self.path(20))

    def do_move(self):
        os.rename(self.path(2), self.new_path())

    def do_exchange(self):
        import ctypes
        ctypes.CDLL(None).renameat2(AT_FDCWD, self.path(), AT_FDCWD, self.path(), RENAME_EXCHANGE)

    def run(self, count, finished):
        operations = [getattr(self, name) for name in dir(self) if name.startswith("do_")]
        try:
            for number in range(count):
                # A folder in which nothing was touched yet moves as one record.
                moves_first = not number and not self.below(3)
                try:
                    (self.do_move_large_folder if moves_first else self.choose(operations))()
                except (OSError, ValueError):
                    pass
                if self.pauses and not self.below(4):
                    time.sleep(0.008)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(1)
        finished.release()


def meet(peers):
    with open("/tmp/arrivals", "ab", buffering=0) as arrivals:
        arrivals.write(b".")
        mine = arrivals.tell()
        while os.stat(arrivals.fileno()).st_size < mine + -mine % peers:
            time.sleep(0.0005)


def stay():
    os.closerange(3, 1000)
    os.mkdir("/tmp/idle")
    time.sleep(600)


def await_idle():
    while not os.path.isdir("/tmp/idle"):
        time.sleep(0.002)
    os.rmdir("/tmp/idle")


def main(seed, count, threads, peers=1, stays=0):
    if not threads:
        return await_idle()
    meet(peers)
    locks = [_thread.allocate_lock() for _ in range(threads)]
    for number, lock in enumerate(locks):
        lock.acquire()
        _thread.start_new_thread(Script(seed * 8 + number, stays).run, (count, lock))
    for lock in locks:
        lock.acquire()
    if stays:
        stay()


main(*map(int, sys.argv[1:]))
