package dev.berth.ingest.htcondor;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a ClassAd expression gives. */
sealed interface Value {
    /** In the order in which one operand's lack overrides another's. */
    enum Missing implements Value {
        /** HTCondor would have a value, but Berth cannot tell which. */
        UNKNOWN,
        ERROR,
        UNDEFINED
    }

    /** Whole numbers and booleans are a type apart from reals, since they divide without a remainder. */
    sealed interface Numeric extends Value {
        double real();
    }

    record Whole(long value) implements Numeric {
        @Override
        public double real() {
            return (double) value;
        }
    }

    record Real(double real) implements Numeric {}

    record Bool(boolean value) implements Numeric {
        @Override
        public double real() {
            return value ? 1 : 0;
        }
    }

    record Text(String value) implements Value {}

    record Items(List<Value> values) implements Value {}

    record Nested(ClassAd ad) implements Value {}

    /** The lack that an operation on these passes on, if any has one. */
    static Optional<Value> missing(List<Value> operands) {
        return Stream.<Value>of(Missing.values()).filter(operands::contains).findFirst();
    }

    /** As a condition: a {@link Bool}, or {@link Missing}. */
    default Value truth() {
        if (this instanceof Numeric number) {
            return new Bool(number.real() != 0);
        }
        return this instanceof Missing ? this : Missing.ERROR;
    }

    default Value choose(Value yes, Value no) {
        Value truth = truth();
        return truth instanceof Bool bool ? (bool.value() ? yes : no) : truth;
    }
}
