package io.mqlab.ability.doctor;

import java.util.Optional;

/** A part of a snapshot, or the reason why it could not be had. */
public sealed interface Observed<T> {
  static <T> Observed<T> of(T value) {
    return new Present<>(value);
  }

  /** The reason is a sentence, and says what would help. */
  static <T> Observed<T> missing(String reason) {
    return new Missing<>(reason);
  }

  /** The value. If it is missing, the rule that asks ends here and is listed as not checked. */
  T get();

  /** For a rule that can do without. */
  Optional<T> ifSeen();

  /** It was seen. */
  record Present<T>(T value) implements Observed<T> {
    @Override
    public T get() {
      return value;
    }

    @Override
    public Optional<T> ifSeen() {
      return Optional.of(value);
    }
  }

  /** It was not. */
  record Missing<T>(String reason) implements Observed<T> {
    @Override
    public T get() {
      throw new Unseen(reason);
    }

    @Override
    public Optional<T> ifSeen() {
      return Optional.empty();
    }
  }

  /** Ends a rule that lacks its evidence. */
  final class Unseen extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unseen(String reason) {
      super(reason);
    }
  }
}
