package io.mqlab.check.log;

/** What a log's history has beyond a queue's. {@code docs/formats.md} gives the layout. */
public final class LogOps {
  /**
   * The nemesis operation that says that a consumer's partitions changed. Its value is the process.
   */
  public static final String REASSIGN = "reassign";

  public static final String TOPIC = "topic";
  public static final String PARTITION = "partition";
  public static final String OFFSET = "offset";

  /** On a send's invocation: who sends, where that is not simply the process. */
  public static final String PRODUCER = "producer";

  /**
   * On the last read: maps of topic, partition and {@link #OFFSETS}, in the order of its values.
   */
  public static final String PARTITIONS = "partitions";

  public static final String OFFSETS = "offsets";

  /** On the last read: maps of topic, partition and the first offset that retention has left. */
  public static final String STARTS = "starts";

  /** On the last read: compaction or another rule may have taken messages and left no trace. */
  public static final String REMOVES_UNSEEN = "removes-unseen";

  /** On a drain that is not {@code :ok}: the group did read to the end. */
  public static final String DRAINED = "drained";

  /** The operation that returns the messages which the broker removed by a rule. */
  public static final String READ_REMOVED = "read-removed";

  private LogOps() {}
}
