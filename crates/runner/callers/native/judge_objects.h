// Reads and writes C++ strings, containers, pairs and tuples. Each is known by its members, since
// no header may be included before the student's own macros.
#pragma GCC system_header

namespace judge_objects {

template <class T> struct Plain { typedef T Type; };
template <class T> struct Plain<const T> : Plain<T> {};
template <class T> struct Plain<T &> : Plain<T> {};
template <class T> struct Plain<T &&> : Plain<T> {};
template <class T> struct Plain<T *> : Plain<T> {};

// The type of a method's parameter, without its pointers. Its name may be private to the class.
template <int N, class First, class... Rest> struct Nth : Nth<N - 1, Rest...> {};
template <class First, class... Rest> struct Nth<0, First, Rest...> : Plain<First> {};
template <int N, class R, class... P> Nth<N, P...> parameter(R (*)(P...));
template <int N, class R, class C, class... P> Nth<N, P...> parameter(R (C::*)(P...));
template <int N, class R, class C, class... P> Nth<N, P...> parameter(R (C::*)(P...) const);

template <class T> constexpr int kind(T *) {
    return __is_class(T) || __is_union(T) || __is_enum(T) ? JUDGE_OBJECT : -1;
}
template <class T, int Kind = kind((T *)0)> struct Number { static constexpr int kind = Kind; };
template <class T> struct Number<T, -1> {
    static constexpr int kind = T(0.5) > T(0) ? JUDGE_DECIMAL : T(-1) > T(0) ? JUDGE_UNSIGNED : JUDGE_SIGNED;
};
template <> struct Number<bool, -1> { static constexpr int kind = JUDGE_BOOLEAN; };
template <> struct Number<char, -1> { static constexpr int kind = JUDGE_LETTER; };
template <class T> struct Number<T *, -1> { static constexpr int kind = JUDGE_OBJECT; };

template <class T> judge_element element();
template <class T> bool read_item(T &item) { return judge_read_one(element<T>(), &item); }
template <class T> void write_item(const T &item, char after) {
    judge_write_one(element<T>(), &item);
    judge_putchar(after);
}

// Of the overloads that a type has the members for, the one with the highest rank is chosen.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
// Makes `get<N>(x)` a template's name, so that the one in `std` is found through its argument.
template <judge_size> void get();

template <judge_size N, class T> bool read_fields(T &, long left, Rank<0>) { return left == 0; }
template <judge_size N, template <class...> class T, class... Fields, char = 1 / (N < sizeof...(Fields))>
bool read_fields(T<Fields...> &tuple, long left, Rank<1>) {
    return left > 0 && read_item(get<N>(tuple)) && read_fields<N + 1>(tuple, left - 1, Rank<1>());
}
template <judge_size N, class T> void write_fields(const T &, Rank<0>) {}
template <judge_size N, template <class...> class T, class... Fields, char = 1 / (N < sizeof...(Fields))>
void write_fields(const T<Fields...> &tuple, Rank<1>) {
    write_item(get<N>(tuple), ',');
    write_fields<N + 1>(tuple, Rank<1>());
}

template <class T> auto read(T &text, Rank<6>) -> decltype(text.c_str(), true) {
    const char *word = judge_word();
    long length = *word == 's' ? judge_string_length(word) : 0;
    for (long index = 0; index < length; index++) text.push_back(judge_string_byte(word, index));
    return *word == 's';
}
template <class T> auto read(T &view, Rank<5>) -> decltype(view.remove_prefix(0), true) {
    const char *word = judge_word();
    long length = *word == 's' ? judge_string_length(word) : 0;
    char *text = const_cast<char *>(word);
    bool is_string = *word == 's';
    for (long index = 0; index < length; index++) text[index] = judge_string_byte(word, index);
    view = T(text, length);
    return is_string;
}
template <class T, class Mapped = typename T::mapped_type> bool read(T &map, Rank<4>) {
    const char *word = judge_word();
    for (long left = *word == 'm' ? judge_count(word) : 0; left > 0; left--) {
        typename T::key_type key{};
        Mapped value{};
        if (!read_item(key) || !read_item(value)) return false;
        map.emplace(key, value);
    }
    return *word == 'm';
}
template <class T> auto read(T &items, Rank<3>) -> decltype(items.insert(items.end(), *items.begin()), true) {
    const char *word = judge_word();
    if (!judge_is_sequence(word)) return false;
    for (long left = judge_count(word); left > 0; left--) {
        typename T::value_type item{};
        if (!read_item(item)) return false;
        items.insert(items.end(), static_cast<typename T::value_type &&>(item));
    }
    return true;
}
template <class T> auto read(T &array, Rank<2>) -> decltype(array.fill(*array.begin()), true) {
    const char *word = judge_word();
    if (!judge_is_sequence(word) || judge_count(word) != (long)array.size()) return false;
    for (auto &item : array) {
        if (!read_item(item)) return false;
    }
    return true;
}
template <class T> auto read(T &tuple, Rank<1>) -> decltype(get<0>(tuple), true) {
    const char *word = judge_word();
    return judge_is_sequence(word) && read_fields<0>(tuple, judge_count(word), Rank<1>());
}
template <class T> bool read(T &, Rank<0>) { return false; }

template <class T> void write_items(const T &items, const char *opening, const char *closing) {
    judge_printf("%s", opening);
    for (const typename T::value_type &item : items) write_item(item, ',');
    judge_printf("%s", closing);
}
template <class T, class = typename T::traits_type> void write(const T &text, Rank<6>) {
    judge_write_string((const char *)text.data(), text.size());
}
template <class T> auto write(const T &optional, Rank<5>) -> decltype(optional.has_value(), *optional, void()) {
    if (optional.has_value()) write_item(*optional, ' ');
    else judge_printf("null");
}
template <class T, class = typename T::mapped_type> void write(const T &map, Rank<4>) {
    judge_putchar('{');
    for (const auto &entry : map) write_item(entry.first, ':'), write_item(entry.second, ',');
    judge_putchar('}');
}
template <class T, class = typename T::key_type> void write(const T &set, Rank<3>) { write_items(set, "set([", "])"); }
template <class T> auto write(const T &items, Rank<2>) -> decltype(items.begin(), void()) { write_items(items, "[", "]"); }
template <class T> auto write(const T &tuple, Rank<1>) -> decltype(get<0>(tuple), void()) {
    judge_putchar('(');
    write_fields<0>(tuple, Rank<1>());
    judge_putchar(')');
}
template <class T> void write(const T &, Rank<0>) { judge_printf("<object>"); }

template <class T> auto make(judge_size count, Rank<1>) -> decltype(T(), (void *)0) {
    // An array of objects starts a little way into its block, where a leak checker still sees it.
    return new T[count]();
}
template <class T> void *make(judge_size, Rank<0>) { return 0; }

template <class T> judge_element element() {
    return {Number<T>::kind, sizeof(T), [](judge_size count) { return make<T>(count, Rank<1>()); },
            [](void *into) -> int { return judge_objects::read(*(T *)into, Rank<6>()); },
            [](const void *from) { judge_objects::write(*(const T *)from, Rank<6>()); }};
}

} // namespace judge_objects

#define JUDGE_ELEMENT(...) judge_objects::element<judge_objects::Plain<__VA_ARGS__>::Type>()
#define JUDGE_PARAMETER(index, method) decltype(judge_objects::parameter<index>(&method))::Type
