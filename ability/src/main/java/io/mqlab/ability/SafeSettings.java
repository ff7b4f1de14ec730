package io.mqlab.ability;

import io.mqlab.api.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What {@code hunt} may vary without giving up a promise, and how far the promises go. */
public interface SafeSettings {
  /** Which losses of data on disk a cluster is to survive. Each includes those before it. */
  enum Tolerance {
    NONE,
    /** One replica loses data, while no other fault is in force. */
    ONE_REPLICA,
    /** The same, whatever else is in force. */
    ONE_REPLICA_DURING_FAULTS
  }

  /**
   * Alternatives, of which a run has one or none. Each holds options and settings by name. One that
   * the scenario would refuse, as for its release, is passed over.
   */
  record Choice(List<Map<String, String>> alternatives) {
    /** Values of one option or setting. */
    public static Choice of(String name, String... values) {
      return new Choice(List.of(values).stream().map(it -> Map.of(name, it)).toList());
    }

    @SafeVarargs
    public static Choice of(Map<String, String>... alternatives) {
      List<Map<String, String>> all = new ArrayList<>();
      for (Map<String, String> alternative : alternatives) {
        all.add(alternative);
      }
      return new Choice(all);
    }
  }

  List<Choice> choices(Scenario scenario);

  /** The requests that its clients keep making, for the faults on single ones. */
  List<String> requests(Scenario scenario);

  /** With three replicas, or four. */
  Tolerance tolerance(Scenario scenario);

  /** Whether all that is acknowledged has been synced, and so outlasts any power cut. */
  boolean syncs(Scenario scenario);
}
