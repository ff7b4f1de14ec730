package io.mqlab.check.transaction;

import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that a transaction wrote: {@code [transaction index count input]}. It describes its
 * transaction, because a client that crashed has not said what that held.
 *
 * @param index from 0, among the transaction's {@code count} outputs
 * @param input the value that it was made from
 */
public record OutputRecord(long transaction, long index, long count, long input) {
  public List<Long> toValue() {
    return List.of(transaction, index, count, input);
  }

  static OutputRecord of(@Nullable Object value, int line) {
    if (value instanceof List<?> parts
        && parts.size() == 4
        && parts.get(0) instanceof Long transaction
        && parts.get(1) instanceof Long index
        && parts.get(2) instanceof Long count
        && parts.get(3) instanceof Long input) {
      return new OutputRecord(transaction, index, count, input);
    }
    throw new WrongCheckerException(
        "an output is [transaction index count input], but line %s has %s"
            .formatted(line, Values.brief(value)));
  }

  @Override
  public String toString() {
    return Values.brief(toValue());
  }
}
