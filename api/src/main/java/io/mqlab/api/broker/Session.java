package io.mqlab.api.broker;

import java.util.Map;

/** One run's hold on one cluster: what it has made there, and what it can ask. */
public interface Session extends Abilities, AutoCloseable {
  /** How many brokers the cluster has. */
  int brokers();

  /** The client library and its version. */
  String client();

  /** The settings in force, as {@code scope.key}. The caller hides secrets. */
  Map<String, String> settings();

  /**
   * Removes what the session made. Its clients are closed first.
   *
   * @throws io.mqlab.api.CannotRunException naming what is left behind
   */
  @Override
  void close();
}
