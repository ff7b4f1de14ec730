package io.mqlab.check.linear;

import io.mqlab.check.Call;
import io.mqlab.check.Model;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Wing and Gong's backtracking search, with Lowe's memory of what has been tried. */
final class DepthFirstSearch<S> {
  /**
   * The calls that may come next identify those that have been placed, so a node's size follows the
   * concurrency and not the length of the history.
   *
   * @param candidates in order of completion
   * @param next the first call that is neither placed nor a candidate
   */
  private record Node<S>(S state, IntArrayList candidates, int next, IndeterminateCounts usage) {}

  private final ObjectCalls calls;
  private final Model<S> model;
  private final IndeterminateCalls indeterminateCalls;

  DepthFirstSearch(ObjectCalls calls, Model<S> model) {
    this.calls = calls;
    this.model = model;
    this.indeterminateCalls = ModelSpace.indeterminateCallsOf(calls, model);
  }

  @Nullable Violation find() {
    Set<Node<S>> seen = new HashSet<>();
    Deque<Node<S>> stack = new ArrayDeque<>();
    stack.push(admitting(model.initial(), new IntArrayList(), 0, IndeterminateCounts.NONE));
    int stuck = -1;
    Set<S> statesWhenStuck = new HashSet<>();
    while (!stack.isEmpty()) {
      ObjectCalls.stopIfInterrupted();
      Node<S> node = stack.pop();
      if (node.candidates().isEmpty()) {
        return null;
      } else if (!seen.add(node)) {
        continue;
      }
      int due = node.candidates().getInt(0);
      if (stuck < 0 || calls.end[due] > calls.end[stuck]) {
        stuck = due;
        statesWhenStuck = new HashSet<>();
      }
      if (due == stuck) {
        statesWhenStuck.add(node.state());
      }
      List<Node<S>> successors = successors(node);
      for (int i = successors.size() - 1; i >= 0; i--) {
        stack.push(successors.get(i));
      }
    }
    Set<String> states = new TreeSet<>();
    statesWhenStuck.forEach(state -> states.add(ModelSpace.describeState(state)));
    return Violation.stuckAt(calls, stuck, List.copyOf(states));
  }

  /** The most urgent first, and the indeterminate calls last. */
  private List<Node<S>> successors(Node<S> node) {
    List<Node<S>> successors = new ArrayList<>();
    for (int i = 0; i < node.candidates().size(); i++) {
      Call call = calls.get(node.candidates().getInt(i));
      for (S state : model.step(node.state(), call)) {
        IntArrayList rest = new IntArrayList(node.candidates());
        rest.removeInt(i);
        Node<S> successor = admitting(state, rest, node.next(), node.usage());
        if (model.isReadOnly(call)) {
          return List.of(successor);
        }
        successors.add(successor);
      }
    }
    int now = calls.end[node.candidates().getInt(0)];
    for (int kind = 0;
        kind < indeterminateCalls.kindCount() && indeterminateCalls.hasMoreThan(kind, 0, now);
        kind++) {
      if (indeterminateCalls.hasMoreThan(kind, node.usage().of(kind), now)) {
        for (S state : model.step(node.state(), calls.get(indeterminateCalls.first(kind)))) {
          if (!state.equals(node.state())) {
            IndeterminateCounts counts = node.usage().plusOne(kind);
            successors.add(new Node<>(state, node.candidates(), node.next(), counts));
          }
        }
      }
    }
    return successors;
  }

  private Node<S> admitting(
      S state, IntArrayList candidates, int first, IndeterminateCounts counts) {
    int call = first;
    for (; call < calls.size(); call++) {
      if (!candidates.isEmpty() && calls.start[call] > calls.end[candidates.getInt(0)]) {
        break;
      } else if (calls.completed(call)) {
        int at = candidates.size();
        while (at > 0 && calls.end[candidates.getInt(at - 1)] > calls.end[call]) {
          at--;
        }
        candidates.add(at, call);
      }
    }
    return new Node<>(state, candidates, call, counts);
  }
}
