package io.mqlab.check.linear;

import java.util.List;

/**
 * The moves of a just-in-time search for one kind of object. Calls take effect as late as they can:
 * at each completion, only in sequences that end with the call that is due.
 */
interface SearchSpace {
  /** Receives configs. One that goes to neither method is a dead end. */
  interface Sink {
    /** The due call may complete in this config. */
    void finish(Config config);

    /** More calls may take effect in this config before the completion. */
    void proceed(Config config);
  }

  Object initialState();

  /** Prepares for the window's next completion. The methods below then refer to it. */
  void focus(Window window);

  /** The slots of calls that can be done without being spent, and spent to some purpose. */
  long[] looseSlots();

  /** Hands on a config that the last completion left. */
  void enter(Config config, Sink sink);

  /** Hands on each config that one more call can lead to. */
  void expand(Config config, Sink sink);

  /** Lower is more promising. It steers a narrow search, and decides nothing. */
  long score(Config config);

  /** Whether no indeterminate call of this kind can be of use from now on. */
  default boolean isObsolete(int kind) {
    return false;
  }

  /** The state in words, to follow "what came before can leave". */
  String describe(Object state);

  /** Configs that dominate all that any history before the window can leave, if there are such. */
  default List<Config> anyPast() {
    return List.of();
  }
}
