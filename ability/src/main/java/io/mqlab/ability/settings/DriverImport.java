package io.mqlab.ability.settings;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Reads the OpenMessaging Benchmark's driver files for one broker. */
public interface DriverImport {
  /** The {@code driverClass} of the files that it reads. */
  String driverClass();

  /** Whether it reads this class's files. A fork of the benchmark may have its own for the same. */
  default boolean reads(String driverClass) {
    return driverClass().equals(driverClass);
  }

  /** The keys that it reads, besides {@code name} and {@code driverClass}. */
  Set<String> keys();

  Imported read(DriverFile file, Context context);

  /** A driver file's keys that have values. The items of a list are joined by commas. */
  record DriverFile(Path path, Map<String, Entry> entries) {
    public Optional<Entry> get(String key) {
      return Optional.ofNullable(entries.get(key));
    }

    public Entry require(String key) {
      return get(key).orElseThrow(() -> new BadInputException(path + " needs '" + key + "'."));
    }
  }

  /** A value, and its file and line. */
  record Entry(String text, String place) {
    /** A setting that comes from this entry. */
    public Setting setting(Scope scope, String key, String value) {
      return new Setting(scope, key, value, place, false);
    }

    /** Leaves out the text, which may hold a secret. */
    @Override
    public String toString() {
      return place;
    }
  }

  /**
   * What the workload and the flags have settled.
   *
   * @param startsCluster whether mqlab starts a cluster in place of the driver's
   * @param replicas if a flag overrides the driver's
   * @param settings the flags' settings, by {@code scope.key}
   */
  record Context(
      long topics, boolean startsCluster, OptionalInt replicas, Map<String, String> settings) {}

  /**
   * A driver file in mqlab's terms.
   *
   * @param target the URL of the cluster that the file names, if it names just one
   * @param notes where the run will depart from the file
   */
  record Imported(
      Optional<Entry> target,
      Optional<Entry> replicas,
      List<Setting> settings,
      List<String> notes) {}
}
