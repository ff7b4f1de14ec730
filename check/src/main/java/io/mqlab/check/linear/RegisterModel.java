package io.mqlab.check.linear;

import io.mqlab.check.Call;
import io.mqlab.check.Keyword;
import io.mqlab.check.Model;
import io.mqlab.check.format.Values;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Objects that hold one value. A mutex is one, whose two operations are compare-and-sets. */
public enum RegisterModel implements Model<RegisterModel.Content> {
  REGISTER,
  CAS_REGISTER,
  MUTEX;

  private static final Content FREE = new Content(new Keyword("free"));
  private static final Content HELD = new Content(new Keyword("held"));

  /** What a register holds, which may be nil. */
  public record Content(@Nullable Object value) {
    @Override
    public String toString() {
      return Values.brief(value);
    }
  }

  /** What a call must find and what it leaves. Null stands for anything, and for no change. */
  record Effect(@Nullable Content needs, @Nullable Content leaves) {}

  @Override
  public Content initial() {
    return this == MUTEX ? FREE : new Content(null);
  }

  @Override
  public List<Content> step(Content state, Call call) {
    Effect effect = effect(call);
    return effect.needs() == null || effect.needs().equals(state)
        ? List.of(Objects.requireNonNullElse(effect.leaves(), state))
        : List.of();
  }

  @Override
  public boolean isReadOnly(Call call) {
    return effect(call).leaves() == null;
  }

  @Override
  public List<String> functions() {
    return switch (this) {
      case REGISTER -> List.of("read", "write");
      case CAS_REGISTER -> List.of("read", "write", "cas");
      case MUTEX -> List.of("acquire", "release");
    };
  }

  static Effect effect(Call call) {
    return switch (call.f()) {
      case "read" -> new Effect(call.indeterminate() ? null : new Content(call.output()), null);
      case "write" -> new Effect(null, new Content(ObjectCalls.argument(call)));
      case "acquire" -> new Effect(FREE, HELD);
      case "release" -> new Effect(HELD, FREE);
      case "cas" -> {
        List<?> pair = (List<?>) Objects.requireNonNull(ObjectCalls.argument(call));
        boolean same = Objects.equals(pair.get(0), pair.get(1));
        yield new Effect(new Content(pair.get(0)), same ? null : new Content(pair.get(1)));
      }
      default -> throw new IllegalArgumentException("a register has no " + call.f());
    };
  }

  /** Refuses values that make no sense for a register, before they can give a false verdict. */
  static void validate(ObjectCalls calls) {
    for (int call = 0; call < calls.size(); call++) {
      if (calls.f(call).equals("write") && calls.valueOnlyOnItsInfo(call)) {
        throw calls.unfit(
            call, "a write with an unknown outcome needs its value on the invocation");
      }
      if (calls.f(call).equals("cas")
          && !(ObjectCalls.argument(calls.get(call)) instanceof List<?> pair && pair.size() == 2)) {
        throw calls.unfit(
            call, "a cas needs [expected new], not " + Values.brief(calls.input(call)));
      }
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
