package io.mqlab.check.format;

import io.mqlab.check.Keyword;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads EDN values, and what else Clojure prints into histories: records, objects and errors. */
final class EdnParser {
  static final int MAX_DEPTH = 100;

  private final EdnScanner in;
  private final LimitedInput limits;

  EdnParser(EdnScanner in, LimitedInput limits) {
    this.limits = limits;
    this.in = in;
  }

  /** Reads one value that lies inside {@code depth} collections. */
  @Nullable Object value(int depth) throws IOException {
    int c = in.peekToken();
    if (c == ':') {
      return in.keyword();
    }
    long natural = in.natural();
    return natural >= 0 ? (Object) natural : compound(c, depth);
  }

  private @Nullable Object compound(int c, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw in.error("values may be nested at most " + MAX_DEPTH + " deep");
    }
    return switch (c) {
      case '"' -> in.string(false);
      case '[' -> items(']', depth);
      case '(' -> items(')', depth);
      case '{' -> map("", depth);
      case '#' -> {
        in.skip();
        yield afterHash(depth);
      }
      default -> in.atom();
    };
  }

  private @Nullable Object afterHash(int depth) throws IOException {
    int c = in.peek();
    if (c == '{') {
      return new LinkedHashSet<>(items('}', depth));
    } else if (c == '"') {
      return new Values.Literal("#\"" + in.string(true) + '"');
    } else if (c == '_') {
      discard(depth);
      return value(depth + 1);
    }
    String tag = in.word();
    if (tag.startsWith(":") && in.peekToken() == '{') {
      return map(tag.substring(1) + "/", depth);
    } else if (tag.startsWith("'")) {
      return new Values.Literal("#" + tag);
    }
    return switch (tag) {
      case "#Inf" -> Double.POSITIVE_INFINITY;
      case "#-Inf" -> Double.NEGATIVE_INFINITY;
      case "#NaN" -> Double.NaN;
      default -> new Values.Tagged(tag, value(depth + 1));
    };
  }

  /** Passes the underscore of {@code #_} and the value that it comments out. */
  void discard(int depth) throws IOException {
    in.skip();
    value(depth + 1);
  }

  private List<@Nullable Object> items(char closer, int depth) throws IOException {
    List<@Nullable Object> items = new ArrayList<>(2);
    in.skip();
    for (int c = in.peekToken(); c != closer; c = in.peekToken()) {
      limits.countValue();
      if (c != '#') {
        items.add(value(depth + 1));
        continue;
      }
      in.skip();
      if (in.peek() == '_') {
        discard(depth);
      } else if (depth < MAX_DEPTH) {
        items.add(afterHash(depth + 1));
      } else {
        throw in.error("values may be nested at most " + MAX_DEPTH + " deep");
      }
    }
    in.skip();
    return items;
  }

  private Map<@Nullable Object, @Nullable Object> map(String prefix, int depth) throws IOException {
    List<@Nullable Object> items = items('}', depth);
    if (items.size() % 2 != 0) {
      throw in.error("a map has a key with no value");
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < items.size(); i += 2) {
      Object key = items.get(i) instanceof Keyword k ? prefix + k.name() : items.get(i);
      if (map.containsKey(key)) {
        throw in.error("a map has the key " + Values.brief(items.get(i)) + " twice");
      }
      map.put(key, items.get(i + 1));
    }
    return map;
  }
}
