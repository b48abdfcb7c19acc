#include "common/net/proof.hpp"

#include <gtest/gtest.h>

#include "common/net/lan.hpp"

namespace ttt::net {
namespace {

class Proving : public testing::Test {
 protected:
  const Address attic{"192.168.1.5", 7753};
  const std::string challenge = "00112233445566778899aabbccddeeff";
  const protocol::Proof proof = Signer(std::string(64, '1')).prove(attic, challenge);
};

// The expected values are those of Node's crypto module, for the text that the protocol gives.
TEST_F(Proving, SignsTheDocumentedText) {
  EXPECT_EQ(proof.public_key, "d04ab232742bb4ab3a1368bd4615e4e6d0224ab71a016baf8520a332c9778737");
  EXPECT_EQ(proof.signature,
            "3e39f2ae18b4c43e91b833646979305d113e484224a69a3a0c60b0abf5a408ed"
            "ef9eebec5a74481241edb8281de36ffec487e8096d1358d4a3a7513424261705");
}

TEST_F(Proving, HoldsOnlyForItsAddressChallengeAndKey) {
  EXPECT_TRUE(is_valid(proof, attic, challenge));
  EXPECT_FALSE(is_valid(proof, {"192.168.1.6", 7753}, challenge));
  EXPECT_FALSE(is_valid(proof, {"192.168.1.5", 7754}, challenge));
  EXPECT_FALSE(is_valid(proof, attic, std::string(32, '0')));
  const protocol::Proof other = Signer(std::string(64, '2')).prove(attic, challenge);
  EXPECT_FALSE(is_valid({proof.public_key, other.signature}, attic, challenge));
}

TEST_F(Proving, RefusesWhatIsNotHexOfTheRightLength) {
  for (const std::string& bad : {std::string(), proof.public_key + "00", std::string(64, 'g')}) {
    EXPECT_FALSE(is_valid({bad, proof.signature}, attic, challenge)) << bad;
    EXPECT_FALSE(is_valid({proof.public_key, bad + bad}, attic, challenge)) << bad;
    EXPECT_THROW(Signer{bad}, std::invalid_argument) << bad;
  }
}

TEST_F(Proving, BothEndsWriteAnAddressAlike) {
  EXPECT_EQ(address_of(asio::ip::make_address("::ffff:192.168.1.5"), 7753), attic);
  EXPECT_EQ(address_of(asio::ip::make_address("fe80::1%1"), 80).with_port(), "[fe80::1]:80");
}

}  // namespace
}  // namespace ttt::net
