/* Puts the program's static data, first heap and stack back as they were before it started.
 *
 * The few pages that held anything then are copied back. Every other page was zero, and the work
 * follows the pages that the program touches, not the size of its arrays: those that are resident
 * are cleared by hand, which is some thirty times cheaper than faulting them in again. A page can
 * only become resident by a fault, so the kernel is asked which ones are only after a case that
 * faulted. */

enum {
    MAX_REGIONS = 8,
    MAX_KEPT_PAGES = 1024, /* with more initialised data than this, forking is cheaper */
    MAX_SPANS = 512,
    SCAN_PAGES = 16384,
    FEW_PAGES = 64,     /* so few resident pages are cleared without a look */
    FAULT_IN_PAGES = 32 /* what a fault costs, in pages looked at */
};

struct span {
    char *start, *end;
};

struct snapshot {
    struct span regions[MAX_REGIONS];
    size_t region_count;
    struct span *heap, *stack;
    char *kept[MAX_KEPT_PAGES]; /* in rising order */
    size_t kept_count;
    char *copies;
    struct span resident[MAX_SPANS];
    size_t span_count, resident_pages, wasted_pages;
    uint64_t residency[SCAN_PAGES / 8 + 1];
};

static bool is_mapped(char *start, size_t length) { return !SYS(msync, start, length, MS_ASYNC); }

static bool is_zero(const char *page) {
    const uint64_t *words = (const uint64_t *)page;
    for (size_t line = 0; line < PAGE / 8; line += 32) {
        uint64_t any = 0;
        for (size_t i = 0; i < 32; i++) any |= words[line + i];
        if (any) return false;
    }
    return true;
}

static void discard(char *start, char *end) {
    if (start < end && SYS(madvise, start, end - start, MADV_DONTNEED)) quit(1);
}

/* Takes in the mapped pages below a span. The kernel grows the stack so, and never shrinks it. */
static void extend_downward(struct span *span) {
    size_t step = PAGE;
    for (; is_mapped(span->start - step, step); step *= 2) span->start -= step;
    while ((step /= 2) >= PAGE)
        if (is_mapped(span->start - step, step)) span->start -= step;
}

/* The first page from `start` on whose residency is `wanted`, or `end`. `window` is the range
 * that the last question to the kernel covered. */
static char *find_page(struct snapshot *snapshot, struct span *window, char *start, char *end,
                       bool wanted) {
    const unsigned char *bytes = (unsigned char *)snapshot->residency;
    while (start < end) {
        if (start >= window->end) {
            size_t length = end - start;
            if (length > SCAN_PAGES * PAGE) length = SCAN_PAGES * PAGE;
            if (SYS(mincore, start, length, bytes)) quit(1);
            *window = (struct span){start, start + length};
        }
        size_t at = (start - window->start) / PAGE, count = (window->end - window->start) / PAGE;
        while (at < count && (bytes[at] & 1) != wanted)
            at += wanted && at % 8 == 0 && !snapshot->residency[at / 8] ? 8 : 1;
        if (at < count) return window->start + at * PAGE;
        start = window->end;
    }
    return end;
}

/* Notes the resident pages of a range that was all zero. The others are discarded, in case they
 * were written and then swapped out. */
static void note_resident(struct snapshot *snapshot, char *start, char *end) {
    struct span window = {start, start};
    while (start < end && snapshot->span_count < MAX_SPANS) {
        char *first = find_page(snapshot, &window, start, end, true);
        discard(start, first);
        start = find_page(snapshot, &window, first, end, false);
        if (first == start) continue;
        snapshot->resident[snapshot->span_count++] = (struct span){first, start};
        snapshot->resident_pages += (start - first) / PAGE;
    }
    discard(start, end);
}

static void find_resident(struct snapshot *snapshot) {
    extend_downward(snapshot->stack);
    snapshot->span_count = snapshot->resident_pages = 0;
    size_t kept = 0;
    for (size_t i = 0; i < snapshot->region_count; i++) {
        char *start = snapshot->regions[i].start, *end = snapshot->regions[i].end;
        for (; kept < snapshot->kept_count && snapshot->kept[kept] < end; kept++) {
            note_resident(snapshot, start, snapshot->kept[kept]);
            start = snapshot->kept[kept] + PAGE;
        }
        note_resident(snapshot, start, end);
    }
    snapshot->wasted_pages += snapshot->span_count * 8;
}

/* Pages that one large case touched would slow every later one, so they are all given back once
 * looking at clean pages has cost as much as faulting them in again would. */
static void clear_resident(struct snapshot *snapshot) {
    bool few = snapshot->resident_pages <= FEW_PAGES;
    bool give_back = !few && snapshot->wasted_pages > snapshot->resident_pages * FAULT_IN_PAGES;
    for (size_t i = 0; i < snapshot->span_count; i++) {
        struct span span = snapshot->resident[i];
        if (few) {
            zero_bytes(span.start, span.end - span.start);
        } else if (give_back) {
            discard(span.start, span.end);
        } else {
            for (char *page = span.start; page < span.end; page += PAGE)
                if (is_zero(page)) snapshot->wasted_pages++;
                else zero_bytes(page, PAGE);
        }
    }
    if (give_back) snapshot->span_count = snapshot->resident_pages = 0;
    if (few || give_back) snapshot->wasted_pages = 0;
}

static void restore_snapshot(struct snapshot *snapshot, bool faulted) {
    if (faulted) find_resident(snapshot);
    clear_resident(snapshot);
    for (size_t i = 0, run; i < snapshot->kept_count; i += run) {
        char *start = snapshot->kept[i];
        for (run = 1; i + run < snapshot->kept_count; run++)
            if (snapshot->kept[i + run] != start + run * PAGE) break;
        copy_bytes(start, snapshot->copies + i * PAGE, run * PAGE);
    }
}

static bool keep_page(struct snapshot *snapshot, char *page) {
    size_t count = snapshot->kept_count;
    if (count == MAX_KEPT_PAGES || (count && snapshot->kept[count - 1] >= page)) return false;
    copy_bytes(snapshot->copies + count * PAGE, page, PAGE);
    snapshot->kept[snapshot->kept_count++] = page;
    return true;
}

/* Adds a region, above all earlier ones, whose pages below `zero_from` come from the file. */
static bool add_region(struct snapshot *snapshot, char *start, char *zero_from, char *end) {
    size_t count = snapshot->region_count;
    if (count && start < snapshot->regions[count - 1].end)
        start = zero_from = snapshot->regions[count - 1].end;
    if (count == MAX_REGIONS || start > end) return false;
    snapshot->regions[snapshot->region_count++] = (struct span){start, end};
    for (; start < zero_from; start += PAGE)
        if (!keep_page(snapshot, start)) return false;
    /* The kernel's merging into huge pages would make pages resident without a fault. */
    SYS(madvise, start, end - start, MADV_NOHUGEPAGE);
    struct span window = {start, start};
    for (; (start = find_page(snapshot, &window, start, end, true)) < end; start += PAGE)
        if (!is_zero(start) && !keep_page(snapshot, start)) return false;
    return true;
}

extern const Elf64_Ehdr __ehdr_start __attribute__((weak));

static bool add_static_data(struct snapshot *snapshot) {
    if (!&__ehdr_start) return false;
    const Elf64_Phdr *first = (const void *)((char *)&__ehdr_start + __ehdr_start.e_phoff);
    const Elf64_Phdr *last = first + __ehdr_start.e_phnum;
    uintptr_t base = __ehdr_start.e_type == ET_DYN ? (uintptr_t)&__ehdr_start : 0, read_only = 0;
    for (const Elf64_Phdr *segment = first; segment < last; segment++) {
        if (segment->p_type == PT_INTERP) return false; /* libraries have state of their own */
        if (segment->p_type == PT_GNU_RELRO)
            read_only = PAGE_DOWN(base + segment->p_vaddr + segment->p_memsz);
    }
    for (const Elf64_Phdr *segment = first; segment < last; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
        uintptr_t at = base + segment->p_vaddr, end = PAGE_UP(at + segment->p_memsz);
        uintptr_t start = PAGE_DOWN(at) < read_only ? read_only : PAGE_DOWN(at);
        if (start < end && !add_region(snapshot, (char *)start,
                                       (char *)PAGE_UP(at + segment->p_filesz), (char *)end))
            return false;
    }
    return true;
}

/* The unbroken run of mapped pages that ends at `page`. */
static struct span mapped_below(char *page) {
    struct span span = {page, page};
    extend_downward(&span);
    return span;
}

/* A static program's thread-local storage lies at the start of its heap, and is covered by it.
 * `stack_pointer` is the program's; the caller runs on another stack. */
static bool take_snapshot(struct snapshot *snapshot, char *heap_end, char *stack_pointer) {
    snapshot->copies = allocate(MAX_KEPT_PAGES * PAGE);
    struct span heap = mapped_below((char *)PAGE_UP(heap_end));
    struct span stack = mapped_below((char *)PAGE_UP(stack_pointer));
    /* The name of the executable is the last thing on the stack. */
    const char *top = (const char *)getauxval(AT_EXECFN);
    while (top && *top) top++;
    char *thread_data = (char *)&errno;
    if (!top || thread_data < heap.start || thread_data >= heap.end) return false;
    /* The heap of a position-independent program lies below its data. */
    bool heap_is_lower = heap.start < (char *)&__ehdr_start;
    if (!heap_is_lower && !add_static_data(snapshot)) return false;
    snapshot->heap = &snapshot->regions[snapshot->region_count];
    if (!add_region(snapshot, heap.start, heap.start, heap.end)) return false;
    if (heap_is_lower && !add_static_data(snapshot)) return false;
    snapshot->stack = &snapshot->regions[snapshot->region_count];
    if (!add_region(snapshot, stack.start, stack.start, (char *)PAGE_UP(top + 1))) return false;
    find_resident(snapshot);
    return true;
}

/* Some kernels that imitate Linux count no faults. */
static bool faults_are_counted(void) {
    struct rusage before, after;
    volatile char *page = allocate(PAGE);
    SYS(getrusage, RUSAGE_SELF, &before);
    *page = 1;
    SYS(getrusage, RUSAGE_SELF, &after);
    return after.ru_minflt > before.ru_minflt;
}
