package io.mqlab.ability.doctor;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A part of a snapshot, or the reason why it could not be had.
 *
 * @param ifSeen for a rule that can do without
 * @param reason empty if it was seen
 */
public record Observed<T>(Optional<T> ifSeen, String reason) {
  public static <T> Observed<T> of(T value) {
    return new Observed<>(Optional.of(value), "");
  }

  /** The reason is a sentence, and says what would help. */
  public static <T> Observed<T> missing(String reason) {
    return new Observed<>(Optional.empty(), reason);
  }

  /** What is worked out from other parts. It is missing if one that it asks for is. */
  public static <T> Observed<T> attempt(Supplier<T> part) {
    try {
      return of(part.get());
    } catch (Unseen e) {
      return missing(e.reason());
    }
  }

  /** The value. If it is missing, the rule that asks ends here and is listed as not checked. */
  public T get() {
    return ifSeen.orElseThrow(() -> new Unseen(reason));
  }

  public boolean isMissing() {
    return ifSeen.isEmpty();
  }

  public T orElse(T otherwise) {
    return ifSeen.orElse(otherwise);
  }

  public <R> Observed<R> map(Function<T, R> change) {
    return new Observed<>(ifSeen.map(change), reason);
  }

  /** Ends a rule that lacks its evidence. */
  public static final class Unseen extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unseen(String reason) {
      super(reason);
    }

    public String reason() {
      return String.valueOf(getMessage());
    }
  }
}
