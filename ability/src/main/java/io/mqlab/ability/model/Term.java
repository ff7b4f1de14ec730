package io.mqlab.ability.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A TLA+ value.
 *
 * @param text of a number, string, Boolean or model value; empty for any other
 * @param items of a set or a sequence
 * @param fields of a record, or of a function that is no sequence
 */
public record Term(String text, List<Term> items, Map<String, Term> fields) {
  public static Term of(String text) {
    return new Term(text, List.of(), Map.of());
  }

  public Term get(String field) {
    return Objects.requireNonNull(fields.get(field), field);
  }

  public int number() {
    return Integer.parseInt(text);
  }

  public List<Integer> numbers() {
    return items.stream().map(Term::number).toList();
  }
}
