package io.mqlab.engine.workers;

import io.mqlab.api.CannotRunException;
import java.util.function.Consumer;

/** Keeps what a worker last printed, for when it ends with no results. */
final class OutputTail implements Consumer<String> {
  private static final int LONGEST = 600;

  private String last = "";
  private String complaint = "";

  @Override
  public synchronized void accept(String line) {
    if (line.startsWith(WorkerFiles.COMPLAINT)) {
      complaint = line.substring(WorkerFiles.COMPLAINT.length());
    } else if (!line.isBlank()) {
      last = line.strip();
    }
  }

  synchronized boolean heardNothing() {
    return last.isEmpty() && complaint.isEmpty();
  }

  /** mqlab's own reason if it gave one, and otherwise how it ended. */
  synchronized CannotRunException explain(String ending) {
    String why =
        !complaint.isEmpty()
            ? complaint
            : last.isEmpty() ? ending : ending + ", having last said '" + last + "'";
    return new CannotRunException(why.substring(0, Math.min(LONGEST, why.length())));
  }
}
