package io.mqlab.ability.settings;

import io.mqlab.api.scenario.Scope;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The settings of several nodes as one, since the nodes that mqlab starts are alike. Where they
 * differ on a setting that bears on delivery, the least safe counts; otherwise the first.
 *
 * @param chosen by name; it lacks a setting whose default is less safe than any node's value
 */
public record NodeSettings(Map<String, FileKey> chosen, Map<String, Default> defaults) {
  /** Numbers by their size, and then "false" before "true" and "ASYNC" before "SYNC". */
  private static final Comparator<String> RISING =
      Comparator.<String>comparingDouble(it -> it.matches("-?\\d+") ? Double.parseDouble(it) : 0)
          .thenComparing(String.CASE_INSENSITIVE_ORDER);

  /** The broker's own value of a setting that bears on delivery, and which way safety lies. */
  public record Default(String value, boolean higherIsSafer) {
    boolean lessSafe(String one, String other) {
      return RISING.compare(one, other) * (higherIsSafer ? 1 : -1) < 0;
    }
  }

  /**
   * Merges the nodes' settings, which are given by name.
   *
   * @param others nodes whose silence means nothing, such as controllers
   */
  public static NodeSettings of(
      List<Map<String, FileKey>> brokers,
      List<Map<String, FileKey>> others,
      Map<String, Default> defaults) {
    Map<String, FileKey> chosen = new LinkedHashMap<>();
    for (Map<String, FileKey> node : Stream.concat(brokers.stream(), others.stream()).toList()) {
      for (Map.Entry<String, FileKey> key : node.entrySet()) {
        Default usual = defaults.get(key.getKey());
        chosen.merge(
            key.getKey(),
            key.getValue(),
            (a, b) -> usual != null && usual.lessSafe(b.value(), a.value()) ? b : a);
      }
    }
    defaults.forEach(
        (name, usual) -> {
          if (brokers.stream().anyMatch(node -> !node.containsKey(name))) {
            chosen.computeIfPresent(
                name, (same, key) -> usual.lessSafe(usual.value(), key.value()) ? null : key);
          }
        });
    return new NodeSettings(chosen, defaults);
  }

  public Optional<FileKey> key(String name) {
    return Optional.ofNullable(chosen.get(name));
  }

  /** The value in force, or "" for a setting that has neither a key nor a known default. */
  public String value(String name) {
    Default usual = defaults.get(name);
    return key(name).map(FileKey::value).orElse(usual == null ? "" : usual.value());
  }

  /** Puts a node's key in force, unless another has taken its place. */
  public void apply(String name, FileKey key, ClusterReading run) {
    if (key.equals(chosen.get(name))) {
      run.apply(key, Scope.BROKER, name, key.value());
    } else if (key.value().equals(value(name))) {
      run.translate(key, Scope.BROKER + "." + name, key.value());
    } else {
      run.override(
          key,
          key(name)
              .map(it -> it.place() + " takes its place")
              .orElse("mqlab's nodes are alike, and the default of another counts"));
    }
  }
}
