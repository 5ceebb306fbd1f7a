package judge.call;

import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Calls one method of a Java source. {@code src/call/request.rs} defines what it reads and writes.
 *
 * <p>It uses no lambda, since the first one costs a run tens of milliseconds.
 */
@SuppressWarnings({"unchecked", "rawtypes", "serial"})
public final class JudgeCaller {
    private static final int MAX_DEPTH = 90;
    /** Of two overloads that both take the arguments, the one whose types come first here is called. */
    private static final List<Class<?>> NARROWEST_FIRST =
            Arrays.asList(String.class, int.class, long.class, double.class);

    /** A value that a type cannot hold. */
    private static final class Misfit extends Exception {
        int parameter;
    }

    private JudgeCaller() {}

    public static void main(String[] unused) throws Throwable {
        String input = new String(System.in.readAllBytes(), StandardCharsets.ISO_8859_1);
        List<?> request = (List<?>) read(new StringTokenizer(input));
        String mark = "\n[" + request.get(0) + "] ";
        PrintStream output = System.out;
        String reply = call(request, output, mark);
        output.print(mark + reply + "\n");
        output.flush();
    }

    private static String call(List<?> request, PrintStream output, String mark) throws Throwable {
        List<String> owners = (List<String>) request.get(2);
        List<?> given = (List<?>) request.get(5);
        if (owners.isEmpty()) return "missing";
        Class<?> owner = Class.forName(String.join("$", owners));
        String fault = "count";
        for (Method method : overloads(owner, (String) request.get(1))) {
            Object[] arguments;
            try {
                arguments = argumentsFor(method, given);
            } catch (Misfit misfit) {
                fault = "misfit 0 " + misfit.parameter;
                continue;
            }
            if (arguments == null) continue;
            try {
                Object object = Modifier.isStatic(method.getModifiers()) ? null : create(owner);
                method.setAccessible(true);
                output.print(mark + "call\n");
                Object result = method.invoke(object, arguments);
                boolean isVoid = method.getReturnType() == void.class;
                StringBuilder reply = new StringBuilder(isVoid ? "arguments " : "result ");
                write(isVoid ? arguments : result, reply, 0);
                return reply.toString();
            } catch (NoSuchMethodException | InstantiationException noConstructor) {
                return "object";
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        }
        return fault;
    }

    private static Object create(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** In an order that does not depend on the JVM. */
    private static Collection<Method> overloads(Class<?> owner, String name) {
        Map<String, Method> ranked = new TreeMap<>();
        for (Method method : owner.getDeclaredMethods()) {
            if (!method.getName().equals(name) || method.isBridge()) continue;
            StringBuilder rank = new StringBuilder(Modifier.isPrivate(method.getModifiers()) ? "1" : "0");
            for (Class<?> type : method.getParameterTypes()) {
                Class<?> item = type.isArray() ? type.getComponentType() : type;
                rank.append((char) NARROWEST_FIRST.indexOf(item)).append(type.getName());
            }
            ranked.put(rank.toString(), method);
        }
        return ranked.values();
    }

    /** Null if the method takes another number of arguments. */
    private static Object[] argumentsFor(Method method, List<?> given) throws Misfit {
        Type[] types = method.getGenericParameterTypes();
        List<Object> values = new ArrayList<>(given);
        int last = types.length - 1;
        boolean isPacked = values.size() == types.length && last >= 0 && values.get(last) instanceof Collection;
        if (method.isVarArgs() && values.size() >= last && !isPacked) {
            values = new ArrayList<>(given.subList(0, last));
            values.add(given.subList(last, given.size()));
        }
        if (values.size() != types.length) return null;
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            try {
                arguments[i] = convert(values.get(i), types[i]);
            } catch (Misfit misfit) {
                misfit.parameter = i;
                throw misfit;
            }
        }
        return arguments;
    }

    private static Object read(StringTokenizer words) {
        String word = words.nextToken(), text = word.substring(1);
        switch (word.charAt(0)) {
            case 'n':
                return null;
            case 'b':
                return text.equals("1");
            case 'i':
                return text.length() < 19 ? BigInteger.valueOf(Long.parseLong(text)) : new BigInteger(text);
            case 'd':
                return Double.valueOf(text);
            case 's':
                byte[] bytes = new byte[text.length() / 2];
                for (int i = 0; i < bytes.length; i++) {
                    bytes[i] = (byte) Integer.parseInt(text, 2 * i, 2 * i + 2, 16);
                }
                return new String(bytes, StandardCharsets.UTF_8);
            case 'm':
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int left = Integer.parseInt(text); left > 0; left--) entries.put(read(words), read(words));
                return entries;
            default:
                Collection<Object> items = word.charAt(0) == 'e' ? new LinkedHashSet<>() : new ArrayList<>();
                for (int left = Integer.parseInt(text); left > 0; left--) items.add(read(words));
                return items;
        }
    }

    private static Class<?> erased(Type type) {
        if (type instanceof Class) return (Class<?>) type;
        if (type instanceof ParameterizedType) return erased(((ParameterizedType) type).getRawType());
        if (type instanceof WildcardType) return erased(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof GenericArrayType) {
            return Array.newInstance(erased(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        return erased(((java.lang.reflect.TypeVariable<?>) type).getBounds()[0]);
    }

    private static Type typeArgument(Type type, int index) {
        return type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments()[index] : Object.class;
    }

    private static Object convert(Object value, Type type) throws Misfit {
        Class<?> target = erased(type);
        if (value == null && !target.isPrimitive()) return null;
        if (value instanceof Number) return convertNumber((Number) value, target);
        if (value instanceof Boolean && (target == boolean.class || target.isInstance(value))) return value;
        if (value instanceof String) {
            String text = (String) value;
            if (target.isInstance(text)) return text;
            if (target == StringBuilder.class) return new StringBuilder(text);
            if (target == char[].class) return text.toCharArray();
            if ((target == char.class || target == Character.class) && text.length() == 1) return text.charAt(0);
        }
        if (value instanceof Collection && target.isArray()) {
            Type item = type instanceof GenericArrayType ? ((GenericArrayType) type).getGenericComponentType() : target.getComponentType();
            Object array = Array.newInstance(target.getComponentType(), ((Collection<?>) value).size());
            int index = 0;
            for (Object each : (Collection<?>) value) Array.set(array, index++, convert(each, item));
            return array;
        }
        if (value instanceof Collection) {
            Class<?> usual = value instanceof Set ? LinkedHashSet.class : ArrayList.class;
            Object made = empty(target, Collection.class, usual, ArrayList.class, LinkedHashSet.class, ArrayDeque.class, TreeSet.class);
            for (Object each : (Collection<?>) value) ((Collection) made).add(convert(each, typeArgument(type, 0)));
            return made;
        }
        if (value instanceof Map) {
            Map made = (Map) empty(target, Map.class, LinkedHashMap.class, TreeMap.class);
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                made.put(convert(entry.getKey(), typeArgument(type, 0)), convert(entry.getValue(), typeArgument(type, 1)));
            }
            return made;
        }
        throw new Misfit();
    }

    /** An object of the first of the choices that is a {@code target}, or else of that class itself. */
    private static Object empty(Class<?> target, Class<?> kind, Class<?>... choices) throws Misfit {
        try {
            for (Class<?> choice : choices) {
                if (target.isAssignableFrom(choice)) return choice.getConstructor().newInstance();
            }
            if (kind.isAssignableFrom(target)) return target.getConstructor().newInstance();
        } catch (ReflectiveOperationException cannotBeMade) {
            throw new Misfit();
        }
        throw new Misfit();
    }

    private static Object convertNumber(Number number, Class<?> target) throws Misfit {
        if (target == double.class || target == Double.class) return number.doubleValue();
        if (target == float.class || target == Float.class) return number.floatValue();
        if (target == BigDecimal.class) return new BigDecimal(number.toString());
        if (number instanceof BigInteger) {
            int bits = ((BigInteger) number).bitLength();
            if (bits < 8 && (target == byte.class || target == Byte.class)) return number.byteValue();
            if (bits < 16 && (target == short.class || target == Short.class)) return number.shortValue();
            if (bits < 32 && (target == int.class || target.isAssignableFrom(Integer.class))) return number.intValue();
            if (bits < 64 && (target == long.class || target.isAssignableFrom(Long.class))) return number.longValue();
        }
        if (target.isInstance(number)) return number;
        throw new Misfit();
    }

    private static void write(Object value, StringBuilder out, int depth) {
        if (value == null || value instanceof Boolean || value instanceof Number) {
            out.append(value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            out.append('"');
            for (char letter : value.toString().toCharArray()) {
                if (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\') out.append(letter);
                else out.append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
            }
            out.append('"');
        } else if (depth > MAX_DEPTH) {
            out.append("<values nested too deeply>");
        } else if (value.getClass().isArray()) {
            out.append('[');
            for (int i = 0; i < Array.getLength(value); i++) writeItem(Array.get(value, i), ',', out, depth);
            out.append(']');
        } else if (value instanceof Collection) {
            out.append(value instanceof Set ? "set([" : "[");
            for (Object item : (Collection<?>) value) writeItem(item, ',', out, depth);
            out.append(value instanceof Set ? "])" : "]");
        } else if (value instanceof Map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                writeItem(entry.getKey(), ':', out, depth);
                writeItem(entry.getValue(), ',', out, depth);
            }
            out.append('}');
        } else if (value instanceof Map.Entry) {
            write(Arrays.asList(((Map.Entry) value).getKey(), ((Map.Entry) value).getValue()), out, depth);
        } else {
            out.append('<').append(value.getClass().getSimpleName()).append('>');
        }
    }

    private static void writeItem(Object item, char after, StringBuilder out, int depth) {
        write(item, out, depth + 1);
        out.append(after);
    }
}
