/* hog KIND AMOUNT: takes too much of one thing, in MiB, a count or seconds. It always ends by itself. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20, LIFE_SECONDS = 40, CHILDREN = 20, SMALL_FILE = 16 << 10, SMALL_STACK = 128 << 10 };

static char block[MIB];

static void require(int holds)
{
    if (!holds) {
        perror("hog");
        _exit(1);
    }
}

static _Noreturn void linger(void)
{
    sleep(LIFE_SECONDS);
    _exit(0);
}

static char *take(size_t mib, int sharing, int fd)
{
    char *memory =
        mmap(NULL, mib * MIB, PROT_READ | PROT_WRITE, sharing | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
    require(memory != MAP_FAILED);
    return memset(memory, 1, mib * MIB);
}

static int is_child(void)
{
    const pid_t pid = fork();
    require(pid >= 0);
    return pid == 0;
}

static void fill(int fd, size_t mib)
{
    for (size_t i = 0; i < mib; i++)
        require(write(fd, block, MIB) > 0);
}

static int create(const char *path)
{
    return open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
}

static void allocation(size_t mib)
{
    take(mib, MAP_PRIVATE, -1);
}

static void children(size_t mib)
{
    for (int i = 0; i < CHILDREN; i++) {
        if (!is_child())
            continue;
        for (size_t taken = 0; taken < mib / CHILDREN; taken++)
            allocation(1);
        linger();
    }
}

static void shared(size_t mib)
{
    take(mib, MAP_SHARED, -1);
}

static void memfd(size_t mib)
{
    fill(memfd_create("hog", 0), mib);
}

static void dev_shm(size_t mib)
{
    const int fd = create("/dev/shm/hog");
    fill(fd, mib);
    close(fd);
}

static void segments(size_t mib)
{
    for (size_t i = 0; i < mib; i++) {
        void *segment = shmat(shmget(IPC_PRIVATE, MIB, 0600), NULL, 0);
        require(shmdt(memset(segment, 1, MIB)) == 0);
    }
}

static void *allocate_later(void *mib)
{
    sleep(1);
    allocation(*(size_t *)mib);
    linger();
}

static void headless(size_t mib)
{
    static size_t amount;
    amount = mib;
    pthread_t thread;
    require(pthread_create(&thread, NULL, allocate_later, &amount) == 0);
    pthread_exit(NULL);
}

/* Holds `mib` in all, which a careless sum would count many times. */
static void modest(size_t mib)
{
    const size_t part = mib / 3;
    const int files[] = {create("/dev/shm/hog"), memfd_create("hog", 0)};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        fill(files[i], part);
        take(part, MAP_SHARED, files[i]);
    }
    allocation(part);
    for (int i = 0; i < CHILDREN; i++)
        if (is_child())
            linger();
    sleep(1);
    _exit(0);
}

static void forks(size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_child())
            linger();
}

static void *idle(void *unused)
{
    (void)unused;
    linger();
}

static void threads(size_t count)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    pthread_t thread;
    for (size_t i = 0; i < count; i++)
        require(pthread_create(&thread, &attributes, idle, NULL) == 0);
}

static void spin_for(clock_t ticks)
{
    while (clock() < ticks)
        continue;
}

static void spin(size_t seconds)
{
    spin_for((clock_t)seconds * CLOCKS_PER_SEC);
}

static void spin_in_turn(size_t seconds)
{
    for (size_t i = 0; i < seconds * 2; i++) {
        if (is_child()) {
            spin_for(CLOCKS_PER_SEC / 2);
            _exit(0);
        }
        wait(NULL);
    }
}

static void spin_unwaited(size_t seconds)
{
    signal(SIGCHLD, SIG_IGN);
    spin_in_turn(seconds);
}

static void output(size_t mib)
{
    fill(STDOUT_FILENO, mib);
}

static void file(size_t mib)
{
    fill(create("huge"), mib);
    _exit(0);
}

static void file_unsignalled(size_t mib)
{
    signal(SIGXFSZ, SIG_IGN);
    file(mib);
}

static void file_in_child(size_t mib)
{
    if (is_child())
        file(mib);
    wait(NULL);
    _exit(0);
}

/* Each MiB comes from an orphan, so that only process 1 hears of it. */
static void files(size_t mib)
{
    for (size_t i = 0; i < mib; i++) {
        if (!is_child()) {
            wait(NULL);
            continue;
        }
        for (size_t j = is_child() ? 0 : MIB; j < MIB / SMALL_FILE; j++) {
            char name[64];
            snprintf(name, sizeof name, "/tmp/%d-%zu", getpid(), j);
            const int fd = create(name);
            require(write(fd, block, SMALL_FILE) == SMALL_FILE && close(fd) == 0);
        }
        _exit(0);
    }
}

static void nothing(size_t unused)
{
    (void)unused;
}

#define KIND(name)  \
    {               \
#name, name \
    }
static const struct {
    const char *name;
    void (*run)(size_t);
} kinds[] = {
    KIND(allocation),    KIND(children), KIND(shared),   KIND(memfd),
    KIND(dev_shm),       KIND(segments), KIND(headless), KIND(modest),
    KIND(forks),         KIND(threads),  KIND(spin),     KIND(spin_in_turn),
    KIND(spin_unwaited), KIND(output),   KIND(file),     KIND(file_unsignalled),
    KIND(file_in_child), KIND(files),    KIND(nothing),
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) == 0) {
            kinds[i].run(strtoul(argv[2], NULL, 10));
            linger();
        }
    }
    return 2;
}
