package io.mqlab.check.linear;

import io.mqlab.check.Call;
import io.mqlab.check.Model;
import io.mqlab.check.queue.QueueOps;
import org.jspecify.annotations.Nullable;

/** Whether a linearizable history put the object to any test. */
final class Triviality {
  private Triviality() {}

  /** Why the history would be linearizable even on a system that kept nothing; null if not. */
  static <S> @Nullable String cause(ObjectCalls calls, Model<S> model) {
    boolean succeeded = false;
    boolean observed = false;
    boolean changed = false;
    for (int at = 0; at < calls.size() && !(observed && changed); at++) {
      if (calls.completed(at)) {
        Call call = calls.get(at);
        succeeded = true;
        observed |= !isBlind(call, model);
        changed |= !model.isReadOnly(call) || model.step(model.initial(), call).isEmpty();
      }
    }
    if (!succeeded) {
      return "no operation succeeded";
    } else if (!observed) {
      return "no operation that reads succeeded";
    }
    return changed ? null : "no change succeeded or was seen";
  }

  /** Whether the call succeeds alike in every state. Of a user's model, that is not known. */
  private static boolean isBlind(Call call, Model<?> model) {
    return model instanceof RegisterModel
        ? RegisterModel.effect(call).needs() == null
        : model instanceof QueueModel && call.f().equals(QueueOps.ENQUEUE);
  }
}
