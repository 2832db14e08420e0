package dev.berth.client.steps;

import com.google.common.collect.Maps;
import dev.berth.core.model.Patch;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The members of a map with known keys. Unless a method says otherwise, a key that is null counts as left out. */
final class YamlFields {
    private final YamlValue owner;
    private final Map<String, Tree.Member> members;

    YamlFields(YamlValue owner, Map<String, Tree.Member> members) {
        this.owner = owner;
        this.members = members;
    }

    /** The value even if it is null, for the keys that null resets. */
    @Nullable
    YamlValue written(String key) {
        Tree.Member member = members.get(key);
        return member == null ? null : owner.member(key, member.value());
    }

    boolean has(String key) {
        Tree.Member member = members.get(key);
        return member != null && !(member.value() instanceof Tree.Null);
    }

    YamlValue required(String key) {
        YamlValue value = written(key);
        if (value == null) {
            throw owner.refusal("\"" + key + "\" is missing");
        }
        return value;
    }

    <T> @Nullable T optional(String key, Function<YamlValue, T> read) {
        return has(key) ? read.apply(required(key)) : null;
    }

    <T> T or(String key, Function<YamlValue, T> read, T otherwise) {
        return has(key) ? read.apply(required(key)) : otherwise;
    }

    @Nullable
    String text(String key) {
        return optional(key, YamlValue::text);
    }

    boolean flag(String key) {
        return or(key, YamlValue::flag, false);
    }

    <T> List<T> list(String key, Function<YamlValue, T> read) {
        return has(key) ? required(key).list(read) : List.of();
    }

    /** For a map that merges by key. */
    <T> Patch<T> patch(String key, Function<YamlValue, T> read) {
        return has(key) ? YamlValue.patch(required(key), read) : Patch.none();
    }

    YamlFields without(List<String> keys) {
        return new YamlFields(owner, Maps.filterKeys(members, key -> !keys.contains(key)));
    }

    List<String> texts(String key) {
        return list(key, YamlValue::text);
    }

    void requireOneOf(String one, String other) {
        if (!has(one) && !has(other)) {
            throw owner.refusal("needs \"" + one + "\" or \"" + other + "\"");
        }
        forbidBoth(one, other);
    }

    void forbidBoth(String one, String other) {
        if (has(one) && has(other)) {
            throw owner.refusal("has both \"" + one + "\" and \"" + other + "\". Keep one");
        }
    }
}
