package io.mqlab.engine.workers;

import io.mqlab.result.run.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A way to start shards elsewhere. Closing it removes whatever it started. */
public interface WorkerLauncher extends AutoCloseable {
  /** Starts every shard, or throws with all that stands in the way. They are in order. */
  List<Remote> start(WorkerJob job, Progress.Listener progress);

  /** What {@link #start} would do, with no secret. It contacts nothing. */
  String describe(WorkerJob job);

  @Override
  void close();

  /** One shard, somewhere else. */
  interface Remote {
    /** Its host or pod. */
    String name();

    /**
     * Waits for its end, and writes its run folder to the empty file as a zip archive.
     *
     * @param output takes each line that it prints
     * @throws CannotRunException saying why it gave no results
     */
    void collect(Consumer<String> output, Path archive) throws IOException;

    /** Whether {@link #collect} has begun to bring its results. */
    boolean handingOver();

    /** Its results are in the run folder, so it need not keep them. */
    default void stored() {}

    /** Asks it to end its load, and to report. */
    void stop();
  }
}
