package io.mqlab.study.model;

import io.mqlab.ability.model.Term;
import io.mqlab.api.CannotRunException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a value as TLC prints it. */
final class TermReader {
  private static final Pattern TOKEN =
      Pattern.compile("\\s*+(<<|>>|\\|->|:>|@@|\\.\\.|\"(?:[^\"\\\\]|\\\\.)*+\"|-?\\w+|\\S)");

  private final Deque<String> tokens = new ArrayDeque<>();

  private TermReader(String text) {
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group(1)));
  }

  static Term read(String text) {
    TermReader reader = new TermReader(text);
    Term term = reader.term();
    if (!reader.tokens.isEmpty()) {
      throw reader.unexpected();
    }
    return term;
  }

  private Term term() {
    String token = next();
    return switch (token) {
      case "<<" -> items(">>");
      case "{" -> items("}");
      case "[" -> fields("|->", ",", "]");
      case "(" -> fields(":>", "@@", ")");
      default -> take("..") ? interval(token, next()) : Term.of(unquoted(token));
    };
  }

  private Term items(String end) {
    List<Term> items = new ArrayList<>();
    if (!take(end)) {
      do {
        items.add(term());
      } while (take(","));
      expect(end);
    }
    return new Term("", items, Map.of());
  }

  private Term fields(String arrow, String separator, String end) {
    Map<String, Term> fields = new LinkedHashMap<>();
    do {
      String key = unquoted(next());
      expect(arrow);
      fields.put(key, term());
    } while (take(separator));
    expect(end);
    return new Term("", List.of(), fields);
  }

  private static Term interval(String from, String to) {
    return new Term(
        "",
        IntStream.rangeClosed(Integer.parseInt(from), Integer.parseInt(to))
            .mapToObj(number -> Term.of(String.valueOf(number)))
            .toList(),
        Map.of());
  }

  private static String unquoted(String token) {
    return token.length() > 1 && token.startsWith("\"")
        ? token.substring(1, token.length() - 1).translateEscapes()
        : token;
  }

  private String next() {
    if (tokens.isEmpty()) {
      throw unexpected();
    }
    return tokens.remove();
  }

  private boolean take(String token) {
    return token.equals(tokens.peek()) && tokens.remove(token);
  }

  private void expect(String token) {
    if (!take(token)) {
      throw unexpected();
    }
  }

  private CannotRunException unexpected() {
    return new CannotRunException(
        "cannot read a value in TLC's trace, at "
            + (tokens.isEmpty() ? "its end." : "'" + tokens.peek() + "'."));
  }
}
