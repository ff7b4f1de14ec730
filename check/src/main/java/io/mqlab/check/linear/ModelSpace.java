package io.mqlab.check.linear;

import io.mqlab.check.Call;
import io.mqlab.check.Model;
import io.mqlab.check.format.Values;
import java.util.ArrayList;
import java.util.List;

/**
 * The moves for any model. A read-only call is done as soon as a state allows it, and of running
 * calls that are alike, the one that completes first goes first.
 */
final class ModelSpace<S> implements SearchSpace {

  private record Running(int slot, Call call) {}

  private final ObjectCalls calls;
  private final Model<S> model;
  private final IndeterminateCalls indeterminateCalls;
  private final List<Running> readers = new ArrayList<>();
  private final List<Running> changers = new ArrayList<>();
  private long[] noSlots = new long[0];
  private int dueSlot;
  private int now;

  ModelSpace(ObjectCalls calls, Model<S> model) {
    this.calls = calls;
    this.model = model;
    this.indeterminateCalls = indeterminateCallsOf(calls, model);
  }

  static IndeterminateCalls indeterminateCallsOf(ObjectCalls calls, Model<?> model) {
    IndeterminateCalls indeterminateCalls = new IndeterminateCalls(calls);
    for (int call = 0; call < calls.size(); call++) {
      if (!calls.completed(call) && !model.isReadOnly(calls.get(call))) {
        indeterminateCalls.add(calls.get(call), call);
      }
    }
    return indeterminateCalls;
  }

  static String describeState(Object state) {
    return "the state "
        + (state instanceof Record ? Values.briefName(state.toString()) : Values.brief(state));
  }

  @Override
  public Object initialState() {
    return model.initial();
  }

  @Override
  public void focus(Window window) {
    now = window.now();
    dueSlot = window.slot(window.due());
    noSlots = new long[window.words()];
    readers.clear();
    changers.clear();
    for (int i = 0; i < window.size(); i++) {
      Call call = calls.get(window.call(i));
      (model.isReadOnly(call) ? readers : changers)
          .add(new Running(window.slot(window.call(i)), call));
    }
  }

  @Override
  public long[] looseSlots() {
    return noSlots;
  }

  @Override
  public void enter(Config config, Sink sink) {
    settle(config.with(config.state), sink);
  }

  @Override
  public void expand(Config config, Sink sink) {
    List<Call> tried = new ArrayList<>();
    for (Running running : changers) {
      if (!config.isSpent(running.slot()) && !tried.contains(running.call())) {
        tried.add(running.call());
        for (S state : step(config, running.call())) {
          Config next = config.with(state);
          next.spend(running.slot());
          settle(next, sink);
        }
      }
    }
    for (int kind = 0;
        kind < indeterminateCalls.kindCount() && indeterminateCalls.hasMoreThan(kind, 0, now);
        kind++) {
      if (indeterminateCalls.hasMoreThan(kind, config.usage.of(kind), now)) {
        for (S state : step(config, calls.get(indeterminateCalls.first(kind)))) {
          settle(indeterminateCalls.use(config, state, kind, now), sink);
        }
      }
    }
  }

  private void settle(Config config, Sink sink) {
    for (Running reader : readers) {
      if (!config.isDone(reader.slot()) && !step(config, reader.call()).isEmpty()) {
        config.markDone(reader.slot());
      }
    }
    if (config.isDone(dueSlot)) {
      sink.finish(config);
    } else {
      sink.proceed(config);
    }
  }

  @SuppressWarnings("unchecked") // Every state in this space came from the model.
  private List<S> step(Config config, Call call) {
    return model.step((S) config.state, call);
  }

  @Override
  public long score(Config config) {
    return config.cost + 3L * config.spentCount() - 2L * config.doneCount();
  }

  @Override
  public String describe(Object state) {
    return describeState(state);
  }
}
