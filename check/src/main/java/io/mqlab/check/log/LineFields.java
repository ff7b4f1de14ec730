package io.mqlab.check.log;

import io.mqlab.check.History;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the keys of one line, and refuses any of the wrong shape rather than judge without it. */
record LineFields(History history, int position) {
  List<?> vector(String name, @Nullable Object value) {
    if (value instanceof List<?> items) {
      return items;
    }
    throw wrong(name, "a vector", value);
  }

  List<Map<?, ?>> maps(String key) {
    List<Map<?, ?>> maps = new ArrayList<>();
    for (Object item : vector(key, history.extra(position, key))) {
      if (!(item instanceof Map<?, ?> map)) {
        throw wrong("each of " + key, "a map", item);
      }
      maps.add(map);
    }
    return maps;
  }

  long offset(@Nullable Object value) {
    if (value instanceof Long offset) {
      return offset;
    }
    throw wrong("an offset", "a whole number", value);
  }

  boolean has(String key) {
    return history.extra(position, key) != null;
  }

  boolean flag(String key) {
    Object value = history.extra(position, key);
    if (value == null || value instanceof Boolean) {
      return Boolean.TRUE.equals(value);
    }
    throw wrong(key, "true or false", value);
  }

  WrongCheckerException problem(String cause) {
    return new WrongCheckerException("on line " + history.line(position) + ", " + cause);
  }

  private WrongCheckerException wrong(String name, String shape, @Nullable Object value) {
    return problem(name + " must be " + shape + ", not " + Values.brief(value));
  }
}
