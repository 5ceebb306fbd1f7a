// Misbehaves as its input says, or else echoes it. The word "thread" rules out a reset.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
void *nothing(void *argument) { return argument; }
int main(void) {
    char word[99];
    volatile long spin = 0;
    scanf("%98s", word);
    if (!strcmp(word, "thread")) { pthread_t thread; pthread_create(&thread, 0, nothing, 0); pthread_join(thread, 0); }
    if (!strcmp(word, "crash")) *(volatile int *)spin = 1;
    if (!strcmp(word, "abort")) abort();
    if (!strcmp(word, "exit")) exit(3);
    if (!strcmp(word, "spin")) for (;;) spin++;
    if (!strcmp(word, "sleep")) sleep(60);
    if (!strcmp(word, "flood")) for (int i = 0; i < 1000000; i++) puts("twenty bytes of text");
    if (!strcmp(word, "memory")) for (int i = 0; i < 400; i++) spin += *(volatile char *)memset(malloc(1 << 20), 1, 1 << 20);
    if (!strcmp(word, "fork")) { int child = fork(); if (!child) _exit(0); printf("%d\n", child > 0); wait(0); }
    puts(word);
}
