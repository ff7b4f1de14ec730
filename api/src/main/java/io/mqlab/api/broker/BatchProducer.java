package io.mqlab.api.broker;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sending clients that share a thread. They fetch their messages, and answer for them a batch at a
 * time.
 */
public interface BatchProducer extends AutoCloseable {
  /**
   * Sends all that the clients' feeds give, on the caller's thread. By the time that it returns or
   * throws, each feed has been told the outcome of every message taken, once.
   */
  void run(List<? extends Feed> feeds);

  /** Abandons the sends in flight. Any thread may call it. */
  @Override
  void close();

  /** The ability of a session to make such clients. */
  interface Factory {
    /** A client for each, with connections of its own. */
    BatchProducer connect(List<? extends Messages> producers);
  }

  /** What one producer's messages hold. */
  interface Messages {
    long runId();

    int producer();

    int topicOf(long sequence);

    /** Whether they all go to the same topic. */
    boolean oneTopic();

    byte @Nullable [] nextKey();

    /** The next body, with no envelope yet. */
    byte[] nextBody();

    int longestKey();

    int longestBody();

    /** Whether the envelope is to be written over the start of each body, or else in a header. */
    boolean holdEnvelope();

    /** Whether they have no keys, and bodies of one size of which any may stand for any other. */
    boolean interchangeable();
  }

  /** When one producer's messages are due, and who hears their ends. Times are on its clock. */
  interface Feed {
    /** In place of a count: nothing more will ever be due. */
    int OVER = -1;

    long nanos();

    /**
     * Takes the messages that are due by now, as many as the array holds, and returns their number.
     * Their sequence numbers count on from 0, and the array gets the time at which each was due.
     */
    int take(long[] dueNanos);

    /** The wait until a message is due, with so many untaken ones before it. */
    long nanosUntilDue(int after);

    /** It changes when those waits have, for all feeds at once. */
    int revision();

    /** Whether messages have times of their own, or else each is due whenever it can go. */
    boolean paced();

    /** The messages got consecutive offsets, from this one; -1 if they are not known. */
    void acknowledged(BatchContents batch, long firstOffset);

    void unacknowledged(BatchContents batch, SendError error);
  }
}
