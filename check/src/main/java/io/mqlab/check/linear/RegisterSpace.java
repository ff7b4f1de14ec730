package io.mqlab.check.linear;

import static io.mqlab.check.linear.RegisterCalls.NO_VALUE;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The moves for a register. Each of these rules drops only configs that another one dominates:
 *
 * <ul>
 *   <li>A read is done as soon as the register holds its value.
 *   <li>When a write takes effect, every running write is done but not spent: it may be taken to
 *       have happened unseen just before, or may still happen later.
 *   <li>Of calls that are alike, the one that completes first goes first, and an indeterminate call
 *       goes last.
 *   <li>A move that helps no read and no cas is never followed by a write, which would hide it.
 * </ul>
 */
final class RegisterSpace implements SearchSpace {
  /** The state of a config that assumes nothing about the past. */
  private static final Integer ANY = -1;

  private final RegisterCalls register;
  private final IndeterminateWrites indeterminate;
  private final Integer[] states;

  /** For each value, the slots of its running reads. */
  private final long[] @Nullable [] readers;

  private final IntArrayList readValues = new IntArrayList();

  /** The running writes and cas, in order of completion. */
  private final IntArrayList changers = new IntArrayList();

  /** For each value, the last focus at which a running cas needed it. */
  private final long[] casDeparts;

  private final IntArrayList tried = new IntArrayList();
  private long[] writes = new long[0];
  private long focusCount;
  private Window window;
  private int dueSlot;
  private boolean indeterminateFocused;

  RegisterSpace(RegisterCalls register) {
    this.register = register;
    indeterminate = new IndeterminateWrites(register);
    states = new Integer[register.valueCount()];
    Arrays.setAll(states, value -> value);
    readers = new long[states.length][];
    casDeparts = new long[states.length];
    window = new Window(register.calls);
  }

  @Override
  public Object initialState() {
    return states[RegisterCalls.INITIAL];
  }

  @Override
  public void focus(Window next) {
    window = next;
    focusCount++;
    indeterminateFocused = false;
    dueSlot = window.slot(window.due());
    readValues.forEach((int value) -> readers[value] = null);
    readValues.clear();
    changers.clear();
    writes = new long[window.words()];
    for (int i = 0; i < window.size(); i++) {
      int call = window.call(i);
      int needs = register.needs[call];
      if (register.leaves[call] == NO_VALUE) {
        set(readersOf(needs), window.slot(call));
      } else if (needs == NO_VALUE) {
        changers.add(call);
        set(writes, window.slot(call));
      } else {
        changers.add(call);
        casDeparts[needs] = focusCount;
      }
    }
  }

  private long[] readersOf(int value) {
    long[] slots = readers[value];
    if (slots == null) {
      slots = new long[window.words()];
      readers[value] = slots;
      readValues.add(value);
    }
    return slots;
  }

  private static void set(long[] slots, int slot) {
    slots[slot >> 6] |= 1L << slot;
  }

  @Override
  public long[] looseSlots() {
    return writes;
  }

  @Override
  public void enter(Config config, Sink sink) {
    Config current = config;
    long[] reads = ANY.equals(config.state) ? null : readers[(Integer) config.state];
    if (reads != null && !config.hasDone(reads)) {
      current = config.with(config.state);
      current.markDone(reads);
    }
    if (current.isDone(dueSlot)) {
      sink.finish(current);
    }
    boolean lastChance = register.leaves[window.due()] != NO_VALUE && !current.isSpent(dueSlot);
    if (lastChance || !current.isDone(dueSlot)) {
      sink.proceed(current);
    }
  }

  @Override
  public void expand(Config config, Sink sink) {
    if (!indeterminateFocused) {
      indeterminate.focus(window);
      indeterminateFocused = true;
    }
    if (ANY.equals(config.state)) {
      indeterminate
          .wantedValues()
          .forEach((int value) -> arrive(config.with(states[value]), true, sink));
    }
    int state = (Integer) config.state;
    tried.clear();
    for (int i = 0; i < changers.size(); i++) {
      int call = changers.getInt(i);
      int slot = window.slot(call);
      boolean write = register.needs[call] == NO_VALUE;
      if (config.isSpent(slot) || (write ? config.idle : register.needs[call] != state)) {
        continue;
      }
      int value = register.leaves[call];
      // A cas that may already have happened, in an unknown past, is not like one that has not.
      int likeness = 3 * value + (write ? 0 : config.isDone(slot) ? 1 : 2);
      if (!tried.contains(likeness)) {
        tried.add(likeness);
        if (!write || slot == dueSlot || isUseful(config, value)) {
          Config next = config.with(states[value]);
          next.spend(slot);
          if (write) {
            next.markDone(writes);
          }
          arrive(next, !write, sink);
        }
      }
    }
    useIndeterminate(config, state, sink);
  }

  private void useIndeterminate(Config config, int state, Sink sink) {
    IntArrayList kinds = indeterminate.wantedKinds();
    for (int i = 0; i < kinds.size(); i++) {
      int kind = kinds.getInt(i);
      int call = indeterminate.first(kind);
      int value = register.leaves[call];
      boolean write = register.needs[call] == NO_VALUE;
      if ((write ? config.idle : register.needs[call] != state)
          || tried.contains(3 * value + (write ? 0 : 2))
          || !isUseful(config, value)) {
        continue;
      }
      int used = config.usage.of(kind);
      if (indeterminate.hasMoreThan(kind, used)) {
        IndeterminateCounts counts = config.usage.plusOne(kind);
        Config next = config.with(states[value], counts, indeterminate.price(kind, used));
        if (write) {
          next.markDone(writes);
        }
        arrive(next, false, sink);
      }
    }
  }

  /** Whether a read waits for the value, or a cas can go on from it. */
  private boolean isUseful(Config config, int value) {
    long[] reads = readers[value];
    return casDeparts[value] == focusCount
        || indeterminate.departsFrom(value)
        || (reads != null && !config.hasDone(reads));
  }

  private void arrive(Config config, boolean helped, Sink sink) {
    long[] reads = readers[(Integer) config.state];
    boolean helpedRead = reads != null && config.markDone(reads);
    config.idle = !helped && !helpedRead;
    boolean dueIsRead = register.leaves[window.due()] == NO_VALUE;
    if (dueIsRead ? config.isDone(dueSlot) : config.isSpent(dueSlot)) {
      config.idle = false;
      sink.finish(config);
    } else {
      sink.proceed(config);
    }
  }

  @Override
  public long score(Config config) {
    return config.cost + 2L * config.spentCountAmong(writes) - config.doneCount();
  }

  @Override
  public boolean isObsolete(int kind) {
    return indeterminate.isObsolete(kind, window.now());
  }

  @Override
  public String describe(Object state) {
    return register.noun
        + " at "
        + (ANY.equals(state) ? "any value" : register.show((Integer) state));
  }

  @Override
  public List<Config> anyPast() {
    Config any = new Config(ANY, window.words()).with(ANY, IndeterminateCounts.UNCOUNTED, 0);
    for (int i = 0; i < window.size(); i++) {
      any.markDone(window.slot(window.call(i)));
    }
    return List.of(any);
  }
}
