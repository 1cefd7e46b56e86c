"""Usage: power_cuts.py SAFESH ROUNDS [FILESYSTEM [JOURNAL_FILESYSTEM]]

Run it as root, in an empty folder and a mount namespace of its own. It cuts the power of a loop device while
a command destroys files, and checks that an undo then loses none of them. The cut is the filesystem's
shutdown ioctl, which drops what is not on disk. Half the cuts first commit the metadata, the worst case: all
the damage is kept, and none of the data that was not synced. With JOURNAL_FILESYSTEM the journal lies on a
second device, which commits nothing at the cut.
"""
import fcntl
import os
import random
import struct
import subprocess
import sys
import time
from pathlib import Path

SHUTDOWN, COMMIT_FIRST, AT_ONCE = 0x8004587D, 1, 2
DISKS = []  # The project's, and then perhaps the journal's.

DESTROY = """
import os, random, shutil, sys
random.seed(sys.argv[1])
for folder in sorted(os.listdir('tree')):
    paths = [f'tree/{folder}/{name}' for name in sorted(os.listdir(f'tree/{folder}'))]
    kind = random.choice(['delete', 'delete', 'empty', 'overwrite', 'replace', 'rename and delete'])
    if kind == 'delete' or folder in sys.argv[2:]:
        shutil.rmtree(f'tree/{folder}')
        continue
    for path in paths:
        if kind == 'rename and delete':
            os.rename(path, path + '~')
            os.unlink(path + '~')
        elif kind == 'replace':
            open(path + '~', 'w').write('new')
            os.rename(path + '~', path)
        else:
            with open(path, 'w' if kind == 'empty' else 'r+') as file:
                file.write('new')
                file.flush()
                if kind == 'overwrite':
                    os.fdatasync(file)
"""


def run(*argv, **options):
    return subprocess.run(argv, check=True, capture_output=True, **options)


def contents(project):
    return {path: path.read_bytes() for path in (project / "tree").rglob("*") if path.is_file()}


def plant(project, files):
    for folder in range(12):
        (project / f"tree/{folder}").mkdir(parents=True)
        for name in range(files):
            size = random.choice([10, 3000] * (files // 5) + [70_000, 300_000])
            (project / f"tree/{folder}/{name}").write_bytes(random.randbytes(size))
    (project / "destroy.py").write_text(DESTROY)


def start(safesh, project, *arguments):
    """In a process namespace of its own, so that nothing outlives it and keeps the disk busy."""
    argv = ["unshare", "--pid", "--kill-child", "--mount-proc", safesh, "--workspace", project, *arguments]
    state = DISKS[-1] / f"{project.parent.name}-state"
    env = {"HOME": str(project.parent), "XDG_STATE_HOME": str(state), "PATH": os.environ["PATH"]}
    return subprocess.Popen(argv, cwd=project, env=env, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True)


def is_intact(path, original):
    try:
        return path.read_bytes() == original
    except FileNotFoundError:
        return False


def cut_power(first, original, command, how):
    """The delay starts at the damage to `first`, so that cuts land in the work on a machine of any speed."""
    roots = [os.open(disk, os.O_RDONLY) for disk in DISKS]
    while command.poll() is None and is_intact(first, original):
        time.sleep(0.0005)
    time.sleep(random.random() * 2 ** random.randrange(9) / 1000)
    for root in reversed(roots):
        fcntl.ioctl(root, SHUTDOWN, struct.pack("I", how if root == roots[0] else AT_ONCE))
        os.close(root)
    command.kill()
    command.communicate()


def remount(disk):
    while subprocess.run(["umount", disk], capture_output=True).returncode:
        time.sleep(0.01)
    # The sandbox's own mounts take a moment to go.
    while run("/usr/sbin/losetup", "--associated", f"{disk}.image").stdout:
        time.sleep(0.01)
    run("mount", "-o", "loop", f"{disk}.image", disk)


def play(safesh, seed):
    """Gives whether the cut kept any damage."""
    random.seed(seed)
    project = DISKS[0] / f"home{seed}/project"
    plant(project, 10 if len(DISKS) == 1 else 40)
    start(safesh, project, "-c", "touch first").communicate()
    before = contents(project)
    run("sync", "-f", *DISKS)
    # Across filesystems a delete leaves no link, so there the damage starts with deletes.
    destroy = f"/usr/bin/python3 destroy.py {seed}" + (" 0 1" if len(DISKS) > 1 else "")
    # Every third cut comes late, when the damage is of all kinds.
    first = project / ("tree/8/0" if seed % 3 == 1 else "tree/0/0")
    command = start(safesh, project, "-c", destroy)
    cut_power(first, before[first], command, COMMIT_FIRST if seed % 2 else AT_ONCE)
    for disk in DISKS:
        remount(disk)
    damaged = contents(project) != before
    said = start(safesh, project, "undo", "--force", "--since", "2").communicate()[0]
    # A rename whose record was lost, or half lost and so a conflict, leaves the file under its other name.
    after = set(contents(project).values())
    lost = [str(path) for path, data in before.items() if data not in after]
    assert not lost, f"seed {seed} lost {lost[:5]}:\n{said[-1500:]}"
    run("rm", "-r", project.parent, DISKS[-1] / f"home{seed}-state")
    return damaged


def main(safesh, rounds, *filesystems):
    for number, filesystem in enumerate(filesystems or ["ext4"]):
        disk = Path(f"disk{number}").resolve()
        disk.mkdir()
        run("truncate", "-s", "400M", f"{disk}.image")
        run(f"/usr/sbin/mkfs.{filesystem}", "-q", f"{disk}.image")
        run("mount", "-o", "loop", f"{disk}.image", disk)
        DISKS.append(disk)
    first = int(os.environ.get("SAFESH_TEST_SEED", 1))
    damaged = sum(play(safesh, seed) for seed in range(first, first + int(rounds)))
    print(f"{rounds} cuts, of which {damaged} kept damage")
    assert damaged


main(*sys.argv[1:])
