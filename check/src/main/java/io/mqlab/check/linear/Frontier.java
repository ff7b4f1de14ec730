package io.mqlab.check.linear;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The configs that have survived up to a window, and the step that takes them past it. */
final class Frontier implements SearchSpace.Sink {
  static final int UNLIMITED = Integer.MAX_VALUE;

  private record Scored(long score, Config config) {}

  private final SearchSpace space;
  private final Window window;
  private List<Config> configs;

  /** Whether no config has been given up for lack of width, so that a dead end is a proof. */
  private boolean exhaustive = true;

  /**
   * How much more than the cheapest survivor a config may have paid for indeterminate calls, and
   * the sum.
   */
  private long slack;

  private long affordable;
  private ConfigSet finished = new ConfigSet(new long[0]);
  private ConfigSet visited = finished;
  private List<Config> level = new ArrayList<>();

  Frontier(SearchSpace space, Window window, List<Config> configs) {
    this.space = space;
    this.window = window;
    this.configs = configs;
  }

  static Frontier atStart(SearchSpace space, ObjectCalls calls) {
    Window window = new Window(calls);
    return new Frontier(space, window, List.of(new Config(space.initialState(), window.words())));
  }

  Frontier copy() {
    Frontier copy = new Frontier(space, new Window(window), configs);
    copy.exhaustive = exhaustive;
    return copy;
  }

  /** A frontier at the same window that assumes nothing about the past; it may be empty. */
  Frontier withAnyPast() {
    space.focus(window);
    return new Frontier(space, new Window(window), space.anyPast());
  }

  Window window() {
    return window;
  }

  boolean isEmpty() {
    return configs.isEmpty();
  }

  boolean isExhaustive() {
    return exhaustive;
  }

  /**
   * Moves past one completion, keeping at most {@code width} configs. At a dead end, it returns
   * false and stays where it is.
   */
  boolean advance(int width) {
    ObjectCalls.stopIfInterrupted();
    space.focus(window);
    slack = width == UNLIMITED ? Long.MAX_VALUE / 2 : width;
    affordable = Long.MAX_VALUE;
    finished = new ConfigSet(space.looseSlots());
    visited = new ConfigSet(space.looseSlots());
    level = new ArrayList<>();
    for (Config config : configs) {
      space.enter(config, this);
    }
    while (!level.isEmpty()) {
      List<Config> current = narrowed(level, width);
      level = new ArrayList<>();
      for (Config config : current) {
        ObjectCalls.stopIfInterrupted();
        if (!isTooCostly(config)) {
          space.expand(config, this);
        }
      }
    }
    List<Config> survivors = finished.toList();
    if (survivors.isEmpty()) {
      return false;
    }
    configs = narrowed(survivors, width);
    window.advance();
    return true;
  }

  @Override
  public void finish(Config config) {
    if (isTooCostly(config)) {
      return;
    }
    affordable = Math.min(affordable, config.cost + slack);
    Config next = config.released(window.slot(window.due()));
    if (window.step() % 16 == 0) {
      next = next.with(next.state, next.usage.without(space::isObsolete), 0);
    }
    finished.add(next);
  }

  @Override
  public void proceed(Config config) {
    if (!isTooCostly(config) && visited.add(config)) {
      level.add(config);
    }
  }

  private boolean isTooCostly(Config config) {
    boolean costly = config.cost > affordable;
    exhaustive &= !costly;
    return costly;
  }

  /**
   * Keeps the most promising, but few that differ only in their indeterminate calls: those never
   * merge.
   */
  private List<Config> narrowed(List<Config> all, int width) {
    if (all.size() <= width) {
      return all;
    }
    exhaustive = false;
    List<Scored> ranked = new ArrayList<>(all.size());
    all.forEach(config -> ranked.add(new Scored(space.score(config), config)));
    ranked.sort(Comparator.comparingLong(Scored::score));
    Int2IntOpenHashMap lookalikes = new Int2IntOpenHashMap();
    List<Config> kept = new ArrayList<>(width);
    List<Config> reserve = new ArrayList<>();
    for (int i = 0; i < ranked.size() && kept.size() < width; i++) {
      Config config = ranked.get(i).config();
      (lookalikes.addTo(config.shapeHash(), 1) <= width / 8 ? kept : reserve).add(config);
    }
    kept.addAll(reserve.subList(0, width - kept.size()));
    return kept;
  }

  /** Explains the dead end at which an exhaustive frontier stands. */
  Violation violation(ObjectCalls calls) {
    space.focus(window);
    List<String> states =
        configs.stream()
            .map(c -> c.state)
            .distinct()
            .map(space::describe)
            .distinct()
            .sorted()
            .toList();
    return Violation.stuckAt(calls, window.due(), states);
  }
}
