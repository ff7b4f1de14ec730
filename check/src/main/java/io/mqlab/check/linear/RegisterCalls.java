package io.mqlab.check.linear;

import io.mqlab.check.ValueIds;
import io.mqlab.check.format.Values;
import io.mqlab.check.linear.RegisterModel.Content;
import org.jspecify.annotations.Nullable;

/** A register's calls, each reduced to the numbered value that it needs and the one it leaves. */
final class RegisterCalls {
  /** A write needs no value, and a read leaves none. */
  static final int NO_VALUE = -1;

  static final int INITIAL = 0;

  final ObjectCalls calls;
  final int[] needs;
  final int[] leaves;
  final String noun;
  private final ValueIds values = new ValueIds();

  RegisterCalls(ObjectCalls calls, RegisterModel model) {
    this.calls = calls;
    noun = model == RegisterModel.MUTEX ? "the mutex" : "the register";
    needs = new int[calls.size()];
    leaves = new int[calls.size()];
    values.of(model.initial().value());
    for (int call = 0; call < calls.size(); call++) {
      RegisterModel.Effect effect = RegisterModel.effect(calls.get(call));
      needs[call] = id(effect.needs());
      leaves[call] = id(effect.leaves());
    }
  }

  private int id(@Nullable Content content) {
    return content == null ? NO_VALUE : values.of(content.value());
  }

  int valueCount() {
    return values.size();
  }

  /** What the register holds just after the call. */
  int after(int call) {
    return leaves[call] == NO_VALUE ? needs[call] : leaves[call];
  }

  String show(int value) {
    return Values.brief(values.value(value));
  }
}
