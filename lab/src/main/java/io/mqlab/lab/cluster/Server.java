package io.mqlab.lab.cluster;

import io.mqlab.api.Deadline;
import java.util.Optional;

/** A node over its whole life, on this machine or another. */
public interface Server extends Node {

  /** Runs the set-up commands and then starts the server. */
  void start(Deadline deadline);

  /** Its process, while that runs on this machine. */
  Optional<ProcessHandle> handle();

  /** Its log's last error, and where the log is. */
  String lastError();

  /** Ends the server and its companions, for good. */
  void end();
}
