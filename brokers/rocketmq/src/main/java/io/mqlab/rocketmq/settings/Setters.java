package io.mqlab.rocketmq.settings;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Causes;
import io.mqlab.api.scenario.Setting;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * The settings of RocketMQ's configuration classes, which are their setters. RocketMQ itself passes
 * over a name that it does not know and a value that it cannot read, without a word.
 */
public final class Setters {
  private static final Set<Class<?>> TYPES =
      Set.of(int.class, long.class, double.class, float.class, boolean.class, String.class);

  private final Map<String, Method> setters = new TreeMap<>();

  /** It initialises none of the classes. */
  public Setters(List<Class<?>> classes) {
    for (Class<?> type : classes) {
      for (Method method : type.getMethods()) {
        // The producer's three batch limits have no "set" before their names.
        if (method.getParameterCount() == 1
            && method.getName().matches("set.+|(batch|totalBatch)Max.+")) {
          String key = StringUtils.uncapitalize(method.getName().replaceFirst("^set", ""));
          if (TYPES.contains(typeOf(method))) {
            setters.put(key, method);
          } else if (typeOf(method).isEnum()) {
            setters.putIfAbsent(key, method);
          }
        }
      }
    }
  }

  public Set<String> names() {
    return setters.keySet();
  }

  /** Refuses a value that is not of the setting's type. */
  public void check(Setting setting) {
    Method setter = setter(setting.key());
    List<String> choices = choices(setter, setting.key());
    String value =
        typeOf(setter) == boolean.class
            ? setting.value().toLowerCase(Locale.ROOT)
            : setting.value();
    if (!choices.isEmpty() && !choices.contains(value)) {
      throw wrong(setting, "one of " + String.join(", ", choices));
    }
    try {
      parse(typeOf(setter), setting.value());
    } catch (NumberFormatException e) {
      throw wrong(
          setting,
          typeOf(setter) == int.class
              ? "a whole number in plain digits, up to " + Integer.MAX_VALUE
              : "a number in plain digits");
    }
  }

  void apply(Object target, String key, String value) {
    Method setter = setter(key);
    try {
      setter.invoke(target, parse(typeOf(setter), value));
    } catch (ReflectiveOperationException e) {
      throw new BadInputException(key + ": " + Causes.rootMessage(e) + ".", e);
    }
  }

  private Method setter(String key) {
    return Objects.requireNonNull(setters.get(key), key);
  }

  /** An enum is often set through text, and then only the field shows its type. */
  private static List<String> choices(Method setter, String key) {
    if (typeOf(setter) == boolean.class) {
      return List.of("true", "false");
    }
    return Stream.of(setter.getDeclaringClass().getDeclaredFields())
        .filter(field -> field.getName().equals(key))
        .flatMap(field -> Stream.of(field.getType().getDeclaredFields()))
        .filter(Field::isEnumConstant)
        .map(Field::getName)
        .toList();
  }

  private static Object parse(Class<?> type, String value) {
    if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .filter(constant -> constant.toString().equals(value))
          .findFirst()
          .orElseThrow();
    }
    return switch (type.getName()) {
      case "int" -> Integer.valueOf(value);
      case "long" -> Long.valueOf(value);
      case "double" -> Double.valueOf(value);
      case "float" -> Float.valueOf(value);
      case "boolean" -> Boolean.valueOf(value);
      default -> value;
    };
  }

  private static Class<?> typeOf(Method setter) {
    Class<?> type = setter.getParameterTypes()[0];
    return Objects.requireNonNullElse(ClassUtils.wrapperToPrimitive(type), type);
  }

  static BadInputException wrong(Setting setting, String wanted) {
    return new BadInputException(
        setting.name() + " must be " + wanted + ", not '" + setting.value() + "'.");
  }
}
